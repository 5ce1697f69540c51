//! A specification with its circuit, as a line of a training shard and as the tokens that the model learns from.

use ltlsp_logic::{Declaration, Player, Problem, Property, Section, Semantics, Signal, Timing};

use crate::decode::{decode, decode_untrimmed};
use crate::encode::encode;
use crate::grammar::{Draft, Grammar};
use crate::normal::NormalForm;
use crate::source::{Naming, SourceToken};
use crate::token::{self, ASSUMPTION, FIRST_DEFINE, FIRST_LATCH, MOORE, PAD, SLOTS, Token};
use crate::{Candidate, Limit, Source};

/// A problem with the standard semantics and no `PRESET`, and a winning circuit if one is known.
#[derive(Clone, Debug)]
pub struct Pair {
    /// The specification.
    pub problem: Problem,
    /// Its circuit.
    pub label: Option<Candidate>,
}

/// A line that is not a pair.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadPair {
    /// It holds something other than tokens.
    #[error("{0:?} is not a token")]
    Word(String),
    /// The tokens before the bar are no list of properties.
    #[error("the specification is malformed")]
    Source,
    /// The tokens after the bar are no circuit for it.
    #[error("the circuit is malformed")]
    Target,
    /// It is too large.
    #[error(transparent)]
    Limit(#[from] Limit),
}

/// What the decoder reads at one position of a target, and what it should predict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetToken {
    /// The token before.
    pub token: Token,
    /// The literal of the gate that this opened, if any.
    pub tag: Token,
    /// The token due, or padding where the search has no choice.
    pub label: Token,
}

impl Pair {
    /// `source tokens | target tokens`, with the signals numbered by first use. Without a label the target is empty.
    pub fn line(&self) -> Result<String, Limit> {
        let source = Source::new(&self.problem)?;
        let grammar = Grammar { source: &source, naming: &source.plain_naming() };
        let target = self.label.as_ref().map(|label| encode(&grammar, label)).transpose()?.unwrap_or_default();
        let source: Vec<_> = source.tokens(grammar.naming).iter().map(|token| token.token).collect();
        Ok(written(&source, &target))
    }

    /// `line` with `label`, a circuit for the problem that it [parses](Self::parse) to. The part before the bar stays.
    pub fn relabel(line: &str, label: &Candidate) -> Result<String, BadPair> {
        let [tokens, _] = halves(line)?;
        let (source, naming) = parse_source(&tokens, false)?;
        Ok(written(&tokens, &encode(&Grammar { source: &source, naming: &naming }, label)?))
    }

    /// Reads a [line](Self::line). The inputs are called `i0`, `i1`, and the outputs `o0`, `o1`, and so on.
    pub fn parse(line: &str) -> Result<Self, BadPair> {
        let [tokens, target] = halves(line)?;
        let (source, naming) = parse_source(&tokens, false)?;
        let grammar = Grammar { source: &source, naming: &naming };
        if !target.is_empty() && !grammar.accepts(&target) {
            return Err(BadPair::Target);
        }
        let label = (!target.is_empty()).then(|| decode(&grammar, &target));
        let to_property = |&(marker, formula): &(Token, _)| Property {
            section: if marker == ASSUMPTION { Section::Assume } else { Section::Guarantee },
            formula,
        };
        let properties = source.normal.properties.iter().map(to_property).collect();
        let timing = if source.first_mover == Player::System { Timing::Moore } else { Timing::Mealy };
        let semantics = Semantics { timing, ..Semantics::default() };
        Ok(Self { problem: Problem::new(source.normal.formulas, source.signals, properties, semantics), label })
    }

    /// The [example](Source::example) of a labelled `line`, without building its problem.
    ///
    /// `spells_out_weak` selects [`Source::without_weak_until`], unless that exceeds a limit.
    pub fn parse_example(
        line: &str,
        spells_out_weak: bool,
        seed: u64,
    ) -> Result<(Vec<SourceToken>, Vec<TargetToken>), BadPair> {
        let [tokens, target] = halves(line)?;
        let (source, naming) = parse_source(&tokens, spells_out_weak).or_else(|_| parse_source(&tokens, false))?;
        let grammar = Grammar { source: &source, naming: &naming };
        if !grammar.accepts(&target) {
            return Err(BadPair::Target);
        }
        Ok(source.example(&decode_untrimmed(&grammar, &target), seed)?)
    }
}

impl Source {
    /// The tokens of this source and of `label`, under the naming and the order of operands that `seed` picks.
    pub fn example(&self, label: &Candidate, seed: u64) -> Result<(Vec<SourceToken>, Vec<TargetToken>), Limit> {
        let grammar = Grammar { source: self, naming: &self.naming(seed) };
        let (mut draft, mut target) = (Draft::default(), Vec::with_capacity(token::MAX_TARGET));
        for due in encode(&grammar, label)? {
            let (token, tag) = draft.last_and_tag();
            target.push(TargetToken { token, tag, label: if due >= FIRST_DEFINE { PAD } else { due } });
            draft = grammar.extend(draft, due);
        }
        Ok((self.tokens(grammar.naming), target))
    }
}

fn written(source: &[Token], target: &[Token]) -> String {
    let words = source.iter().map(Token::to_string).chain(["|".into()]).chain(target.iter().map(Token::to_string));
    words.collect::<Vec<_>>().join(" ")
}

fn halves(line: &str) -> Result<[Vec<Token>; 2], BadPair> {
    let tokens = |text: &str| -> Result<Vec<Token>, BadPair> {
        let mut tokens = Vec::with_capacity(text.len() / 2);
        for word in text.split_ascii_whitespace() {
            tokens.push(word.parse().map_err(|_| BadPair::Word(word.into()))?);
        }
        Ok(tokens)
    };
    let (source, target) = line.split_once('|').ok_or(BadPair::Target)?;
    Ok([tokens(source)?, tokens(target)?])
}

/// Returns the source that `tokens` spell, and the naming that they use.
fn parse_source(tokens: &[Token], spells_out_weak: bool) -> Result<(Source, Naming), BadPair> {
    let mut is_used = [false; token::VOCABULARY];
    tokens
        .iter()
        .filter_map(|&token| token::as_literal(token))
        .for_each(|(variable, _)| is_used[usize::from(variable)] = true);
    let variables: Vec<_> = (0..FIRST_LATCH).filter(|&variable| is_used[usize::from(variable)]).collect();
    let normal = NormalForm::parse(tokens, &variables, spells_out_weak).ok_or(BadPair::Source)?;
    let declare = |&variable: &token::Variable| match variable.checked_sub(SLOTS) {
        None => Declaration { name: format!("i{variable}"), driver: Player::Environment },
        Some(slot) => Declaration { name: format!("o{slot}"), driver: Player::System },
    };
    let first_mover = if tokens.contains(&MOORE) { Player::System } else { Player::Environment };
    let source = Source::from_normal_form(normal, variables.iter().map(declare).collect(), first_mover)?;
    Ok((source, Naming { variables: (0..).map(Signal).zip(variables).collect(), shuffle: None }))
}
