//! Finds the edges after which the play is decided, so that the fixpoint never looks behind them.

use ltlsp_bdd::{Bdd, Substitution, Var, VarSet};
use ltlsp_logic::deeper;
use rustc_hash::FxHashMap;

use super::{Encoder, Sides};
use crate::Result;
use crate::terms::{Kind, Term};

/// A flag that can be raised only so many steps later is taken to be at risk in every state.
const MOST_ROUNDS: usize = 6;

struct Settler<'a, 'b> {
    encoder: &'a mut Encoder<'b>,
    advance: Substitution,
    signals: &'a VarSet,
    done: FxHashMap<Term, Bdd>,
}

/// The edges after which each player has won, and a cube of registers that are low until then.
///
/// `wanted` is, for each player, a condition on the final values of the flags.
pub fn settling(
    encoder: &mut Encoder<'_>,
    wanted: &Sides<Term>,
    registers: &[(Var, Bdd)],
    signals: &VarSet,
) -> Result<(Sides<Bdd>, Bdd)> {
    let manager = encoder.manager;
    let advance = manager.substitution(registers.iter().cloned());
    let mut settler = Settler { encoder, advance, signals, done: FxHashMap::default() };
    let settled = wanted.try_map(|&term| settler.certain(term))?;
    let read: Vec<Var> = settled.0.iter().flat_map(Bdd::support).collect();
    let settling = settled.try_map(|states| states.compose(&settler.advance))?;
    let open = !settling.0[0].or(&settling.0[1])?;
    let mut low: Vec<&(Var, Bdd)> = registers.iter().filter(|(var, _)| read.contains(var)).collect();
    loop {
        let cube = manager.cube(low.iter().map(|(var, _)| (*var, false)));
        let (edges, mut staying) = (open.and(&cube)?, Vec::new());
        for &register in &low {
            staying.extend((!register.1.intersects(&edges)?).then_some(register));
        }
        if staying.len() == low.len() {
            return Ok((settling.try_map(|edges| edges.restrict(&cube))?, cube));
        }
        low = staying;
    }
}

impl Settler<'_, '_> {
    /// States from which the flags are sure to end up satisfying `term`.
    fn certain(&mut self, term: Term) -> Result<Bdd> {
        if let Some(known) = self.done.get(&term) {
            return Ok(known.clone());
        }
        let manager = self.encoder.manager;
        let states = deeper(|| match self.encoder.terms.kind(term) {
            Kind::Junction { all, parts } => {
                let parts = parts.iter().map(|&part| self.certain(part)).collect::<Result<Vec<Bdd>>>()?;
                if all { manager.all(parts) } else { manager.any(parts) }
            }
            Kind::Literal(_, false) => self.encoder.encode(term).and_then(|low| self.never_left(low)),
            _ => self.encoder.encode(term),
        })?;
        self.done.insert(term, states.clone());
        Ok(states)
    }

    /// Those of `states` from which no play leaves them, or none if that is hard to tell.
    fn never_left(&self, mut states: Bdd) -> Result<Bdd> {
        for _ in 0..MOST_ROUNDS {
            let fewer = states.and(&states.compose(&self.advance)?.forall(self.signals)?)?;
            if fewer == states {
                return Ok(states);
            }
            states = fewer;
        }
        Ok(states.manager().constant(false))
    }
}
