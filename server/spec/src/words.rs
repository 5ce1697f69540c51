//! What the words of `.ltl` and BoSy formulas mean: signals, constants, or operators run together with one.

use indexmap::IndexMap;
use ltlsp_logic::{ALIVE, Declaration, Player, Signal};
use ltlsp_syntax::tree::Kind;
use ltlsp_syntax::{Code, Diagnostic, Language, Span, Syntax, strip_macron};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::misspellings::{diagnose_foreign_word, report_similar_names};
use crate::report::{Report, too_many_signals};
use crate::resolve::{Meaning, Names};
use crate::{Partition, limits};

/// What a word ends with.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Atom {
    Signal(Signal),
    /// A declared signal with a macron.
    NegatedSignal(Signal),
    Truth(bool),
}

struct Words<'a> {
    signals: IndexMap<&'a str, (Player, Span), FxBuildHasher>,
    longest: usize,
    report: &'a mut Report,
}

pub(crate) fn resolve(syntax: &Syntax, partition: &Partition, is_finite: bool, report: &mut Report) -> Names {
    let mut names = Names::new(syntax);
    if let Some(fault) = &partition.fault {
        report.add(Diagnostic::new(Code::NoSignals, syntax.anchor, format!("cannot use {fault}")));
        return names;
    }
    let mut words = Words { signals: IndexMap::default(), longest: "false".len(), report };
    let mut unlisted = Vec::new();
    for (player, outside) in [(Player::Environment, &partition.inputs), (Player::System, &partition.outputs)] {
        for name in outside.iter().flatten() {
            words.declare(name, player, syntax.anchor);
        }
        if outside.is_none() && !syntax.listed.contains(&player) {
            unlisted.push(player);
        }
    }
    for port in &syntax.ports {
        words.declare(&syntax[port.name.symbol], port.driver, port.name.span);
    }
    // A BoSy file without a list, and a text that was refused, have their error already.
    let excused = syntax.language == Language::Bosy || syntax.entries.is_empty() && !syntax.diagnostics.is_empty();
    if unlisted.len() == 2 && !excused {
        let advice = "add the lines `.inputs a b` and `.outputs c`, here or in a .part file with the same stem; \
                      on the command line, pass --ins or --outs with -f";
        let missing = Diagnostic::new(Code::NoSignals, syntax.anchor, "nothing says which signals are inputs");
        words.report.add(missing.advise(advice));
    }

    let declared = words.signals.len();
    // For each implied signal, the one word in which it has appeared so far.
    let mut only_in: FxHashMap<&str, Option<(&str, Span)>> = FxHashMap::default();
    let mut known = FxHashMap::default();
    for (expr, meaning) in syntax.expressions().iter().zip(&mut names.meanings) {
        let (Kind::Name(symbol) | Kind::Quoted(symbol)) = expr.kind else { continue };
        let (word, quoted) = (&syntax[symbol], matches!(expr.kind, Kind::Quoted(_)));
        if let Some(&known) = known.get(&(symbol, quoted)) {
            *meaning = known;
            continue;
        }
        let operators = if quoted { 0 } else { words.operators(word, declared) };
        let name = &word[operators..];
        let index = words.signals.get_index_of(name);
        let may_be_reserved = !quoted && index.is_none_or(|index| index >= declared);
        let base_name = may_be_reserved.then(|| strip_macron(name)).flatten();
        let negated = base_name.and_then(|base| words.signals.get_index_of(&*base)).filter(|&index| index < declared);
        let name_span = (expr.span.start + operators..expr.span.end).into();
        let atom = match (index, truth(name), unlisted.first()) {
            (_, Some(value), _) if may_be_reserved => Atom::Truth(value),
            _ if let Some(index) = negated => Atom::NegatedSignal(Signal(index as u32)),
            _ if may_be_reserved && let Some(error) = diagnose_foreign_word(name, name_span, is_finite) => {
                if !syntax.doubtful.contains(&symbol) {
                    words.report.add(error);
                }
                continue;
            }
            (Some(index), ..) => Atom::Signal(Signal(index as u32)),
            (None, _, Some(&player)) => Atom::Signal(words.declare(name, player, expr.span)),
            (None, ..) => {
                if !syntax.doubtful.contains(&symbol) {
                    let mut is_misspelt =
                        |name| words.report.find_closest(name, words.signals.keys().copied()).is_some();
                    let is_split = operators > 1 || operators == 1 && !is_misspelt(word) && is_misspelt(name);
                    let name = if is_split { name } else { word };
                    let advice = "add it to the inputs or to the outputs";
                    words.report.undeclared(name, expr.span, words.signals.keys().copied(), advice);
                }
                continue;
            }
        };
        if matches!(atom, Atom::Signal(signal) if signal.index() >= declared) {
            let first = (operators == 1 && name.len() > 2).then_some((word, expr.span));
            only_in.entry(name).and_modify(|only| *only = None).or_insert(first);
        }
        *meaning = Meaning::Word { operators: operators as u32, atom };
        known.insert((symbol, quoted), *meaning);
    }
    names.signals =
        words.signals.iter().map(|(name, &(driver, _))| Declaration { name: (*name).to_owned(), driver }).collect();
    let misspelt = report_similar_names(syntax, &names, declared, words.report);
    for (word, span) in
        only_in.into_values().flatten().filter(|(word, _)| unlisted.len() == 1 && !misspelt.contains(word))
    {
        let (operator, name) = word.split_at(1);
        let split = Diagnostic::new(Code::SplitName, span, format!("`{word}` is read as `{operator} {name}`"));
        words
            .report
            .add(split.advise(format!("write `{operator} {name}` if so; if it is one name, declare it or quote it")));
    }
    names
}

pub(crate) fn truth(word: &str) -> Option<bool> {
    [("true", true), ("false", false)].into_iter().find(|known| word.eq_ignore_ascii_case(known.0)).map(|known| known.1)
}

impl<'a> Words<'a> {
    fn declare(&mut self, name: &'a str, driver: Player, span: Span) -> Signal {
        let entry = self.signals.entry(name);
        let signal = Signal(entry.index() as u32);
        if signal.index() == limits::SIGNALS {
            self.report.add(too_many_signals(name, span));
        }
        let (first_driver, first) = *entry.or_insert((driver, span));
        self.longest = self.longest.max(name.len());
        if first_driver != driver {
            let mut both =
                Diagnostic::new(Code::DuplicateName, span, format!("`{name}` is both an input and an output"));
            both = if first == span { both } else { both.relate(first, "first declared here") };
            self.report.add(both.advise("remove it from one list"));
        } else if name == ALIVE
            || name.trim() != name
            || name.is_empty()
            || name.contains(|c: char| c.is_control() || c == '\u{fffd}')
        {
            let unfit = Diagnostic::new(Code::Syntax, span, format!("{name:?} cannot name a port of a circuit"));
            self.report.add(unfit.advise(match name {
                ALIVE => "it names the port that ends a finite word; choose another name",
                _ => "use visible UTF-8 characters, with no space at either end",
            }));
        }
        signal
    }

    /// How many letters at the start of `word` are operators: as few as leave one of the first `declared` signals or
    /// a constant, and failing that as many as Spot reads.
    fn operators(&self, word: &str, declared: usize) -> usize {
        let mut count = 0;
        loop {
            let rest = &word[count..];
            let is_known = rest.len() <= self.longest
                && (self.signals.get_index_of(rest).is_some_and(|index| index < declared) || truth(rest).is_some());
            let goes_on = rest
                .strip_prefix(['F', 'G', 'X'])
                .is_some_and(|tail| tail.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '@' | '.')));
            if is_known || !goes_on {
                return count;
            }
            count += 1;
        }
    }
}
