//! The grammar of targets. Whatever the network prefers, a finished draft is a well-formed circuit.

use ltlsp_logic::Player;

use crate::source::{Naming, Source};
use crate::token::{
    self, AND, FALSE, FIRST_DEFINE, FIRST_GATE, FIRST_LATCH, GATES, LATCHES, OR, PAD, REALIZABLE, START, TRUE, Token,
    UNREALIZABLE, Variable,
};

/// The player whose circuit follows this verdict.
pub fn winner(verdict: Token) -> Player {
    if verdict == REALIZABLE { Player::System } else { Player::Environment }
}

/// The beginning of a target.
#[derive(Clone, Debug, Default)]
pub struct Draft {
    tokens: Vec<Token>,
    /// The driven signals, then the latches mentioned so far. The first `defined` have had their "define".
    roots: Vec<Variable>,
    defined: usize,
    /// The unfinished definition and its unfinished gates, innermost last, each with the operands that it still needs.
    open: Vec<(Option<Variable>, u8)>,
    finished_gates: Vec<Variable>,
    gates: u16,
    latches: u16,
}

impl Draft {
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    pub fn is_finished(&self) -> bool {
        !self.tokens.is_empty() && self.open.is_empty() && self.defined == self.roots.len()
    }

    /// Whose circuit it is, once the verdict is written.
    pub fn player(&self) -> Option<Player> {
        self.tokens.first().copied().map(winner)
    }

    /// Its latches and gates so far.
    pub fn size(&self) -> usize {
        (self.latches + self.gates).into()
    }

    /// The "define" that has to come next, if one does.
    pub fn next_define(&self) -> Option<Token> {
        self.roots.get(self.defined).filter(|_| self.open.is_empty()).map(|root| FIRST_DEFINE + root)
    }

    /// What the next step reads: the last token, and the literal of the gate that it opened.
    pub fn last_and_tag(&self) -> (Token, Token) {
        match self.tokens.last() {
            None => (START, PAD),
            Some(&last @ (AND | OR)) => (last, token::literal(FIRST_GATE + self.gates - 1, false)),
            Some(&last) => (last, PAD),
        }
    }
}

/// The targets that fit one source under one naming.
pub struct Grammar<'a> {
    pub source: &'a Source,
    pub naming: &'a Naming,
}

impl Grammar<'_> {
    /// The variables of the signals that `player` drives, in the order in which their circuit defines them.
    pub fn driven_by(&self, player: Player) -> impl Iterator<Item = Variable> {
        let variables = self.naming.variables.iter();
        variables.filter(move |&&(signal, _)| self.source.driver(signal) == player).map(|named| named.1)
    }

    /// The variable of the signal called `name`, if the source mentions it.
    pub fn variable_of(&self, name: &str) -> Option<Variable> {
        let variables = &self.naming.variables;
        variables.iter().find(|(signal, _)| self.source.signals[signal.index()].name == name).map(|named| named.1)
    }

    /// The tokens that may continue an unfinished draft.
    pub fn allowed(&self, draft: &Draft) -> Vec<Token> {
        let mut allowed = Vec::new();
        self.append_allowed(draft, &mut allowed);
        allowed
    }

    /// Whether `target` is a finished draft of allowed tokens.
    pub fn accepts(&self, target: &[Token]) -> bool {
        let (mut draft, mut allowed) = (Draft::default(), Vec::with_capacity(token::VOCABULARY));
        for &token in target {
            if draft.is_finished() {
                return false;
            }
            allowed.clear();
            self.append_allowed(&draft, &mut allowed);
            if !allowed.contains(&token) {
                return false;
            }
            draft = self.extend(draft, token);
        }
        draft.is_finished()
    }

    fn append_allowed(&self, draft: &Draft, allowed: &mut Vec<Token>) {
        let Some(&verdict) = draft.tokens.first() else { return allowed.extend([REALIZABLE, UNREALIZABLE]) };
        if let Some(define) = draft.next_define() {
            return allowed.push(define);
        }
        // Signals are defined before latches, so no gate that a first mover's signal can reuse sees the opponent.
        let player = winner(verdict);
        let sees_opponent = player != self.source.first_mover || draft.roots[draft.defined - 1] >= FIRST_LATCH;
        let signals = self.driven_by(player.opponent()).filter(|_| sees_opponent);
        let latches = FIRST_LATCH..FIRST_LATCH + LATCHES.min(draft.latches + 1);
        let variables = signals.chain(latches).chain(draft.finished_gates.iter().copied());
        allowed.extend([FALSE, TRUE]);
        if draft.gates < GATES {
            allowed.extend([AND, OR]);
        }
        variables.for_each(|variable| allowed.extend([false, true].map(|negated| token::literal(variable, negated))));
    }

    /// `draft` followed by one of its [allowed](Self::allowed) tokens.
    pub fn extend(&self, mut draft: Draft, token: Token) -> Draft {
        draft.tokens.push(token);
        match token {
            REALIZABLE | UNREALIZABLE => draft.roots = self.driven_by(winner(token)).collect(),
            FIRST_DEFINE.. => {
                draft.defined += 1;
                draft.open.push((None, 1));
            }
            AND | OR => {
                draft.open.push((Some(FIRST_GATE + draft.gates), 2));
                draft.gates += 1;
            }
            _ => {
                let fresh = FIRST_LATCH + draft.latches;
                if fresh < FIRST_GATE && token::as_literal(token).is_some_and(|(variable, _)| variable == fresh) {
                    draft.roots.push(fresh);
                    draft.latches += 1;
                }
                while let Some((gate, _)) = draft.open.pop_if(|&mut (_, needed)| needed == 1) {
                    draft.finished_gates.extend(gate);
                }
                if let Some((_, needed)) = draft.open.last_mut() {
                    *needed -= 1;
                }
            }
        }
        draft
    }
}
