//! Picks small functions where a relation or a care set leaves freedom.

use ltlsp_bdd::{Bdd, Var};

use crate::Result;

/// A function equal to `f` wherever `care` holds. It does without as many of the variables in `costly` as it can,
/// trying them in that order.
pub fn simplest(f: &Bdd, care: &Bdd, costly: &[Var]) -> Result<Bdd> {
    let restricted = f.restrict(care)?;
    let mut support = restricted.support();
    let manager = f.manager();
    if costly.iter().all(|var| support.binary_search(var).is_err()) {
        return Ok(restricted);
    }
    // What the restricted function does not read can go at once.
    let unread = manager.var_set(care.support().into_iter().filter(|var| support.binary_search(var).is_err()));
    let care = care.exists(&unread)?;
    let (mut high, mut low) = (restricted.and(&care)?, care.without(&restricted)?);
    let count = support.len();
    for var in costly {
        let Ok(place) = support.binary_search(var) else { continue };
        let gone = manager.var_set([*var]);
        let wider = high.exists(&gone)?;
        if !wider.intersects(&low)? {
            (high, low) = (wider, low.exists(&gone)?);
            support.remove(place);
        }
    }
    if support.len() == count { Ok(restricted) } else { high.restrict(&high.or(&low)?) }
}

/// One function for each of `outputs`, over the other variables, that together satisfy `relation` wherever `care`
/// holds and that is possible.
pub fn determinise(relation: &Bdd, outputs: &[Var], care: &Bdd, costly: &[Var]) -> Result<Vec<Bdd>> {
    let manager = relation.manager();
    let mut relation = relation.and(care)?;
    let mut functions = Vec::new();
    for (index, &output) in outputs.iter().enumerate() {
        let possible = relation.exists(&manager.var_set(outputs[index + 1..].iter().copied()))?;
        let (high, low) = (possible.cofactor(output, true)?, possible.cofactor(output, false)?);
        let function = simplest(&high, &high.xor(&low)?, costly)?;
        relation = function.ite(&relation.cofactor(output, true)?, &relation.cofactor(output, false)?)?;
        functions.push(function);
    }
    Ok(functions)
}
