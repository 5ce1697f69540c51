//! Joining a circuit's ports to a problem's signals, by name.

use std::fmt;

use ltlsp_circuit::{ARBITRARY, Aig, Lit, Node};
use ltlsp_logic::{ALIVE, Player, Problem};
use rustc_hash::FxHashMap;

/// How a circuit's ports differ from those that its player needs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mismatch {
    /// Signals of the other side that no input reads.
    pub missing_inputs: Vec<String>,
    /// Signals of this side that no output drives.
    pub missing_outputs: Vec<String>,
    /// Inputs that name no signal of the other side, or name one a second time.
    pub extra_inputs: Vec<String>,
    /// Outputs that name no signal of this side, or name one a second time.
    pub extra_outputs: Vec<String>,
    /// Ports that name no signal exactly, and several if case and the spelling of indices are ignored.
    pub ambiguous_ports: Vec<String>,
}

impl Mismatch {
    fn groups(&self) -> [(&str, &[String]); 5] {
        [
            ("missing input", &self.missing_inputs),
            ("missing output", &self.missing_outputs),
            ("unknown or repeated input", &self.extra_inputs),
            ("unknown or repeated output", &self.extra_outputs),
            ("ambiguously named port", &self.ambiguous_ports),
        ]
    }

    /// The number of ports at fault.
    pub fn count(&self) -> usize {
        self.groups().iter().map(|(_, names)| names.len()).sum()
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let groups = self.groups().into_iter().filter(|(_, names)| !names.is_empty()).map(|(fault, names)| {
            let mut shown: Vec<_> = names.iter().take(SHOWN).map(|name| format!("{name:?}")).collect();
            shown.extend((names.len() > SHOWN).then(|| format!("and {} more", names.len() - SHOWN)));
            format!("{fault}{} {}", if names.len() == 1 { "" } else { "s" }, shown.join(", "))
        });
        f.write_str(&groups.collect::<Vec<_>>().join("; "))
    }
}

impl std::error::Error for Mismatch {}

/// The name of each port that a strategy of `player` has, and whether it is an output: the problem's signals, and last
/// [`ALIVE`] for a finite-word controller.
pub(crate) fn list_expected_ports(problem: &Problem, player: Player) -> Vec<(&str, bool)> {
    let signals = problem.signals().iter().map(|signal| (&*signal.name, signal.driver == player));
    signals.chain((problem.is_finite() && player == Player::System).then_some((ALIVE, true))).collect()
}

/// The literal of each of the problem's signals, and last that of [`ALIVE`] for a finite-word controller.
///
/// Names must match exactly. Pass a circuit of another tool through [`adapt_ports`](crate::adapt_ports) first.
pub fn match_ports(problem: &Problem, aig: &Aig, player: Player) -> Result<Vec<Lit>, Mismatch> {
    let expected = list_expected_ports(problem, player);
    let mut unmatched: FxHashMap<_, _> = expected.iter().copied().zip(0..).collect();
    let mut literals = vec![None; expected.len()];
    let mut mismatch = Mismatch::default();
    let inputs = aig.inputs().iter().filter(|input| input.0 != ARBITRARY).map(|input| (&input.0, false, input.1));
    for (name, driven, literal) in inputs.chain(aig.outputs().iter().map(|port| (&port.name, true, port.value))) {
        match unmatched.remove(&(&**name, driven)) {
            Some(index) => literals[index] = Some(literal),
            None if driven => mismatch.extra_outputs.push(name.clone()),
            None => mismatch.extra_inputs.push(name.clone()),
        }
    }
    for (&(name, driven), _) in expected.iter().zip(&literals).filter(|(_, literal)| literal.is_none()) {
        if driven { &mut mismatch.missing_outputs } else { &mut mismatch.missing_inputs }.push(name.into());
    }
    if mismatch.count() == 0 { Ok(literals.into_iter().flatten().collect()) } else { Err(mismatch) }
}

/// An output and an input that it reads with no latch between them, if there are any.
pub fn direct_path(aig: &Aig) -> Option<(&str, &str)> {
    let mut reads: Vec<Option<&str>> = Vec::with_capacity(aig.nodes().len());
    for node in aig.nodes() {
        reads.push(match *node {
            Node::Input(input) => Some(&*aig.inputs()[input].0).filter(|&name| name != ARBITRARY),
            Node::And(a, b) => reads[a.node()].or(reads[b.node()]),
            Node::False | Node::Latch(_) => None,
        });
    }
    aig.outputs().iter().find_map(|output| Some((&*output.name, reads[output.value.node()]?)))
}
