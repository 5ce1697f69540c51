//! From a circuit to its target: the inverse of [`decode`](crate::decode::decode).

use ltlsp_circuit::{Aig, Lit, Node};
use ltlsp_logic::Player;

use crate::grammar::Grammar;
use crate::token::{
    self, AND, FALSE, FIRST_DEFINE, FIRST_GATE, FIRST_LATCH, GATES, LATCHES, MAX_TARGET, OR, REALIZABLE, TRUE, Token,
    UNREALIZABLE, Variable,
};
use crate::{Candidate, Limit};

/// The one spelling of `candidate` under a naming, so that equal circuits teach the same tokens.
///
/// Inputs that the source does not mention are read as low, and such outputs are left out. Neither can matter.
pub fn encode(grammar: &Grammar, candidate: &Candidate) -> Result<Vec<Token>, Limit> {
    let whole = &candidate.aig;
    let inputs: Vec<_> = whole.inputs().iter().map(|input| grammar.variable_of(&input.0)).collect();
    let tie_unmentioned_low = |node: usize| match whole.nodes()[node] {
        Node::Input(input) if inputs[input].is_none() => Some(Lit::FALSE),
        _ => None,
    };
    let rewired = inputs.contains(&None).then(|| whole.rewired(tie_unmentioned_low));
    let aig = rewired.as_ref().unwrap_or(whole);
    let mut values = [Lit::FALSE; FIRST_LATCH as usize];
    for output in aig.outputs() {
        if let Some(variable) = grammar.variable_of(&output.name) {
            values[usize::from(variable)] = output.value;
        }
    }
    let mut roots: Vec<(Variable, Lit)> =
        grammar.driven_by(candidate.player).map(|variable| (variable, values[usize::from(variable)])).collect();
    let mut encoder = Encoder::new(&inputs, aig, &roots)?;
    encoder.tokens.push(if candidate.player == Player::System { REALIZABLE } else { UNREALIZABLE });
    let mut defined = 0;
    while let Some(&(variable, value)) = roots.get(defined) {
        encoder.tokens.push(FIRST_DEFINE + variable);
        encoder.write(value);
        roots.append(&mut encoder.new_latches);
        defined += 1;
    }
    if encoder.tokens.len() < MAX_TARGET { Ok(encoder.tokens) } else { Err(Limit::Circuit) }
}

struct Encoder<'a> {
    aig: &'a Aig,
    tokens: Vec<Token>,
    /// By node: the variable that holds it, and whether that holds its negation.
    names: Vec<Option<(Variable, bool)>>,
    /// By node: how often it is read.
    uses: Vec<usize>,
    /// By node: its gates, counted as a tree.
    weights: Vec<usize>,
    /// The latches that the last definition was the first to mention, with their next values.
    new_latches: Vec<(Variable, Lit)>,
    next_latch: Variable,
    next_gate: Variable,
}

impl<'a> Encoder<'a> {
    /// `inputs` holds the variable of each input of `aig` that the source mentions.
    fn new(inputs: &[Option<Variable>], aig: &'a Aig, roots: &[(Variable, Lit)]) -> Result<Self, Limit> {
        let (count, needed) = (aig.nodes().len(), aig.cone(roots.iter().map(|root| root.1)));
        let (mut names, mut uses, mut weights) = (vec![None; count], vec![0; count], vec![0usize; count]);
        let (mut latches, mut gates) = (0, 0);
        roots.iter().for_each(|root| uses[root.1.node()] += 1);
        for (index, &node) in aig.nodes().iter().enumerate().filter(|(index, _)| needed[*index]) {
            match node {
                Node::False => {}
                Node::Input(input) => names[index] = inputs[input].map(|variable| (variable, false)),
                Node::Latch(latch) => {
                    uses[aig.latches()[latch].next.node()] += 1;
                    latches += 1;
                }
                Node::And(a, b) => {
                    [a, b].iter().for_each(|operand| uses[operand.node()] += 1);
                    weights[index] = weights[a.node()].saturating_add(weights[b.node()]).saturating_add(1);
                    gates += 1;
                }
            }
        }
        if latches > usize::from(LATCHES) || gates > usize::from(GATES) {
            return Err(Limit::Circuit);
        }
        let (next_latch, next_gate) = (FIRST_LATCH, FIRST_GATE);
        Ok(Self {
            aig,
            tokens: Vec::with_capacity(MAX_TARGET),
            names,
            uses,
            weights,
            new_latches: Vec::new(),
            next_latch,
            next_gate,
        })
    }

    fn write(&mut self, literal: Lit) {
        let (node, negated) = (literal.node(), literal.is_negated());
        match (self.names[node], self.aig.nodes()[node]) {
            (Some((variable, inverted)), _) => self.tokens.push(token::literal(variable, negated != inverted)),
            (None, Node::False | Node::Input(_)) => self.tokens.push(if negated { TRUE } else { FALSE }),
            (None, Node::Latch(latch)) => {
                self.names[node] = Some((self.next_latch, false));
                self.new_latches.push((self.next_latch, self.aig.latches()[latch].next));
                self.next_latch += 1;
                self.write(literal);
            }
            (None, Node::And(a, b)) => {
                let (operands, gate) = (self.chain(a, b), self.next_gate);
                for (written, &operand) in operands.iter().enumerate() {
                    if written + 1 < operands.len() {
                        self.tokens.push(if negated { OR } else { AND });
                        self.next_gate += 1;
                    }
                    self.write(operand.negated_if(negated));
                }
                self.names[node] = Some((gate, negated));
            }
        }
    }

    /// The operands of a gate and of the gates that only it reads: latches and finished gates, signals, then the rest.
    fn chain(&self, a: Lit, b: Lit) -> Vec<Lit> {
        let (mut operands, mut todo) = (Vec::new(), vec![a, b]);
        while let Some(operand) = todo.pop() {
            match self.aig.nodes()[operand.node()] {
                Node::And(a, b) if !operand.is_negated() && self.uses[operand.node()] == 1 => todo.extend([a, b]),
                _ => operands.push(operand),
            }
        }
        operands.sort_by_key(|operand| match self.names[operand.node()] {
            Some((variable, _)) => (0, variable < FIRST_LATCH, variable),
            None => (self.weights[operand.node()], false, FIRST_GATE - 1),
        });
        operands
    }
}
