//! From a finished target to a circuit.

use ltlsp_circuit::{Aig, Lit};

use crate::Candidate;
use crate::grammar::{Grammar, winner};
use crate::token::{self, AND, FALSE, FIRST_DEFINE, FIRST_GATE, FIRST_LATCH, GATES, OR, TRUE, Token, Variable};

/// The circuit of a target that `grammar` allowed. Driven signals that the source does not mention stay low.
pub fn decode(grammar: &Grammar, target: &[Token]) -> Candidate {
    let Candidate { player, aig } = decode_untrimmed(grammar, target);
    Candidate { player, aig: aig.trimmed() }
}

/// As [`decode`], but keeps the latches and gates that no output depends on.
pub fn decode_untrimmed(grammar: &Grammar, target: &[Token]) -> Candidate {
    let (player, signals) = (winner(target[0]), &grammar.source.signals);
    let mut decoder = Decoder {
        tokens: target[1..].iter(),
        aig: Aig::default(),
        values: [None; (FIRST_GATE + GATES) as usize],
        next_gate: FIRST_GATE,
    };
    let mut variables = vec![None; signals.len()];
    for &(signal, variable) in &grammar.naming.variables {
        variables[signal.index()] = Some(usize::from(variable));
    }
    let (driven, read): (Vec<_>, Vec<_>) = signals.iter().zip(variables).partition(|port| port.0.driver == player);
    for (signal, variable) in read {
        let input = decoder.aig.add_input(&signal.name);
        if let Some(variable) = variable {
            decoder.values[variable] = Some(input);
        }
    }
    while let Some(define) = decoder.tokens.next() {
        let (variable, value) = (define - FIRST_DEFINE, decoder.expression());
        if variable < FIRST_LATCH {
            decoder.values[usize::from(variable)] = Some(value);
        } else {
            let latch = decoder.read(variable);
            decoder.aig.set_next(latch, value);
        }
    }
    for (signal, variable) in driven {
        let value = variable.and_then(|variable| decoder.values[variable]);
        decoder.aig.add_output(&signal.name, value.unwrap_or(Lit::FALSE));
    }
    Candidate { player, aig: decoder.aig }
}

struct Decoder<'a> {
    tokens: std::slice::Iter<'a, Token>,
    aig: Aig,
    values: [Option<Lit>; (FIRST_GATE + GATES) as usize],
    next_gate: Variable,
}

impl Decoder<'_> {
    /// Only a latch can be read before it has a value.
    fn read(&mut self, variable: Variable) -> Lit {
        *self.values[usize::from(variable)].get_or_insert_with(|| self.aig.add_latch())
    }

    fn expression(&mut self) -> Lit {
        match *self.tokens.next().expect("a finished target has whole expressions") {
            FALSE => Lit::FALSE,
            TRUE => Lit::TRUE,
            operator @ (AND | OR) => {
                let gate = usize::from(self.next_gate);
                self.next_gate += 1;
                let (left, right) = (self.expression(), self.expression());
                let value = if operator == AND { self.aig.and(left, right) } else { self.aig.or(left, right) };
                *self.values[gate].insert(value)
            }
            literal => {
                let (variable, negated) = token::as_literal(literal).expect("the grammar allows nothing else");
                self.read(variable).negated_if(negated)
            }
        }
    }
}
