//! The semantics of a text: what it states, completed by its [`Context`].

use ltlsp_logic::{Flavour, Semantics};
use ltlsp_syntax::{Code, Diagnostic, Language, Syntax};

use crate::Context;
use crate::report::Report;

/// Reports each setting of `context` that contradicts the text.
pub(crate) fn resolve_semantics(syntax: &Syntax, context: &Context, report: &mut Report) -> Semantics {
    let stated = syntax.semantics;
    let semantics = Semantics {
        timing: context.timing.unwrap_or(stated.timing),
        flavour: if context.is_finite { Flavour::Finite } else { stated.flavour },
    };
    // After a syntax error, `stated` may be the default and not what the text says.
    if report.has_errors() {
        return semantics;
    }
    let mut report_conflict = |option: String, statement: String| {
        let message = format!("`{option}` contradicts this file, whose semantics is {statement}");
        let advice = "remove the option, or change the semantics in the file";
        report.add(Diagnostic::new(Code::Header, syntax.anchor, message).advise(advice));
    };
    if semantics.timing != stated.timing && syntax.language != Language::Ltl {
        report_conflict(format!("--semantics {:?}", semantics.timing).to_lowercase(), format!("{:?}", stated.timing));
    }
    if semantics.flavour != stated.flavour && syntax.language == Language::Tlsf {
        report_conflict("--finite".to_owned(), "not Finite".to_owned());
    }
    semantics
}
