//! What the tests share.

mod search;
mod source;
mod target;

use ltlsp_logic::{Player, Problem};
use ltlsp_syntax::{Document, Language};

use crate::source::Naming;
use crate::{Limit, Source, token};

const ARBITER: &str = ".inputs r0 r1\n.outputs g0 g1\nG (!g0 || !g1)\nG (r0 -> F g0)\nG (r1 -> F g1)";

fn problem(language: Language, text: &str) -> Problem {
    let analysis = ltlsp_spec::analyse(&Document::new(language, text.into()).parse(), &Default::default());
    analysis.specification.unwrap_or_else(|| panic!("{text}: {:?}", analysis.diagnostics)).problem
}

fn ltl(text: &str) -> Result<Source, Limit> {
    Source::new(&problem(Language::Ltl, text))
}

/// A TLSF file with the inputs `a` and `b` and the outputs `x` and `y`.
fn tlsf(semantics: &str, sections: &str) -> Result<Source, Limit> {
    let info = format!("INFO {{ TITLE: \"\" DESCRIPTION: \"\" SEMANTICS: {semantics} TARGET: Mealy }}");
    Source::new(&problem(
        Language::Tlsf,
        &format!("{info} MAIN {{ INPUTS {{ a; b; }} OUTPUTS {{ x; y; }} {sections} }}"),
    ))
}

/// The used signals take the slots of their side in the order of their declaration.
fn plain_naming(source: &Source) -> Naming {
    let mut naming = source.plain_naming();
    naming.variables.sort();
    for (signal, variable) in &mut naming.variables {
        let side = source.driver(*signal);
        let earlier = source.signals[..signal.index()].iter().filter(|other| other.driver == side).count();
        *variable = earlier as u16 + if side == Player::System { token::SLOTS } else { 0 };
    }
    naming
}
