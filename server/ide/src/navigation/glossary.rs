//! What the operators and keywords mean.

use ltlsp_logic::{Binary, Unary};
use ltlsp_syntax::operators;
use ltlsp_syntax::tree::{Arithmetic, Fold, Infix, Junction, Measure, SetOperator};

/// A name, and a sentence in Markdown.
pub(super) type Meaning = (&'static str, &'static str);

/// A prefix operator, and what its bracket holds if it has one.
pub(super) fn prefix(spelling: &str, bracket: Option<&str>) -> Option<Meaning> {
    let Some(operator) = operators::unary(spelling) else { return operators::measure(spelling).map(measure) };
    let is_strong = operator == Unary::StrongNext || bracket.is_some_and(|bracket| bracket.contains('!'));
    Some(match (operator, bracket) {
        (Unary::Not, _) => ("Not", "`!p`: p does not hold."),
        (Unary::Next | Unary::StrongNext, _) if is_strong => (
            "Strong next",
            "`X[!] p`: there is a next step, and p holds at it. `X[n!] p` looks n steps ahead. It differs from `X` \
             only on finite words.",
        ),
        (Unary::Next | Unary::StrongNext, None) => {
            ("Next", "`X p`: p holds at the next step. At the last step of a finite word it is true.")
        }
        (Unary::Next | Unary::StrongNext, Some(_)) => ("Bounded next", "`X[n] p`: p holds n steps from now."),
        (Unary::Finally, None) => ("Eventually", "`F p`: p holds now or at some later step."),
        (Unary::Finally, Some(_)) => {
            ("Bounded eventually", "`F[a:b] p`: p holds at some step from a to b steps ahead.")
        }
        (Unary::Globally, None) => ("Always", "`G p`: p holds now and at every later step."),
        (Unary::Globally, Some(_)) => ("Bounded always", "`G[a:b] p`: p holds at every step from a to b steps ahead."),
        (Unary::Previous, None) => ("Previous", "`Y p`: p held one step ago. It is false at the first step."),
        (Unary::Previous, Some(_)) => ("Bounded previous", "`Y[n] p`: p held n steps ago."),
        (Unary::Once, None) => ("Once", "`O p`: p holds now or held at some earlier step."),
        (Unary::Once, Some(_)) => ("Bounded once", "`O[a:b] p`: p held at some step from a to b steps ago."),
        (Unary::Historically, None) => ("Historically", "`H p`: p holds now and held at every earlier step."),
        (Unary::Historically, Some(_)) => {
            ("Bounded historically", "`H[a:b] p`: p held at every step from a to b steps ago, and those steps exist.")
        }
    })
}

pub(super) fn measure(measure: Measure) -> Meaning {
    match measure {
        Measure::Width => ("Width", "`SIZEOF bus`: the number of its bits."),
        Measure::Size => ("Size", "`SIZE set` or `|set|`: the number of its members."),
        Measure::Min => ("Minimum", "`MIN set`: its least member."),
        Measure::Max => ("Maximum", "`MAX set`: its greatest member."),
    }
}

pub(super) fn infix(spelling: &str, is_tlsf: bool) -> Option<Meaning> {
    match operators::junction(spelling, is_tlsf) {
        Some(Junction::And) => return Some(("And", "`p && q`: both hold.")),
        Some(Junction::Or) => return Some(("Or", "`p || q`: at least one of them holds.")),
        None => {}
    }
    Some(match operators::infix(spelling)? {
        Infix::Logic(operator) => logic(operator),
        Infix::Xor => ("Exclusive or", "`p xor q`: exactly one of them holds."),
        Infix::Arithmetic(Arithmetic::Add) => ("Plus", "`m + n`: the sum of two numbers."),
        Infix::Arithmetic(Arithmetic::Subtract) => ("Minus", "`m - n`: the difference of two numbers."),
        Infix::Arithmetic(Arithmetic::Multiply) => ("Times", "`m * n`: the product of two numbers."),
        Infix::Arithmetic(Arithmetic::Divide) => ("Divided by", "`m / n`: the quotient, rounded down."),
        Infix::Arithmetic(Arithmetic::Modulo) => ("Modulo", "`m % n`: the remainder, with the sign of n."),
        Infix::Set(SetOperator::Union) => ("Union", "`s (+) t`: the members of either set."),
        Infix::Set(SetOperator::Intersection) => ("Intersection", "`s (*) t`: the members of both sets."),
        Infix::Set(SetOperator::Difference) => ("Difference", "`s (\\) t`: the members of s that are not in t."),
        Infix::Equal => {
            ("Equal", "`a == b`: two numbers or sets are the same, or a bus has a value of its enumeration.")
        }
        Infix::Unequal => ("Unequal", "`a != b`: the opposite of `a == b`."),
        Infix::Less => ("Less than", "`m < n`: compares numbers, or gives a binder an end that it leaves out."),
        Infix::AtMost => ("At most", "`m <= n`: compares numbers, or gives a binder an end that it includes."),
        Infix::Greater => ("Greater than", "`m > n`: compares numbers."),
        Infix::AtLeast => ("At least", "`m >= n`: compares numbers."),
        Infix::Member => ("Member of", "`i IN set`: i is a member or, in a big operator, takes each member in turn."),
        Infix::Match => ("Matches", "`p ~ pattern`: the formula has that shape. The pattern's names get its parts."),
        Infix::Colon => return None,
    })
}

fn logic(operator: Binary) -> Meaning {
    match operator {
        Binary::Implies => ("Implies", "`p -> q`: if p holds, so does q."),
        Binary::Iff => ("Equivalent", "`p <-> q`: both hold, or neither does."),
        Binary::Until => ("Until", "`p U q`: q holds now or later, and p holds at every step before that."),
        Binary::WeakUntil => ("Weak until", "`p W q`: p holds until q does, or for ever if q never does."),
        Binary::Release => ("Release", "`p R q`: q holds up to and including the first step with p, or for ever."),
        Binary::StrongRelease => {
            ("Strong release", "`p M q`: p holds now or later, and q holds up to and including that step.")
        }
        Binary::Since => ("Since", "`p S q`: q holds now or held earlier, and p has held at every step after that."),
        Binary::Triggered => {
            ("Triggered", "`p T q`: q has held from the last step with p on, or from the start if there was none.")
        }
    }
}

/// A big operator's token, with its `[`.
pub(super) fn big(token: &str) -> Option<Meaning> {
    Some(match operators::fold(token)? {
        Fold::Junction(Junction::And) => {
            ("For all", "`&&[0 <= i < n] p`: p holds for every value of i. It covers one operand, as `!` does.")
        }
        Fold::Junction(Junction::Or) => {
            ("Exists", "`||[0 <= i < n] p`: p holds for some value of i. It covers one operand, as `!` does.")
        }
        Fold::Arithmetic(Arithmetic::Multiply) => ("Product", "`*[0 <= i < n] m`: the product over all values of i."),
        Fold::Arithmetic(_) => ("Sum", "`+[0 <= i < n] m`: the sum over all values of i."),
        Fold::Set(SetOperator::Union) => ("Big union", "`CUP[0 <= i < n] s`: the members of any of the sets."),
        Fold::Set(SetOperator::Intersection) => {
            ("Big intersection", "`CAP[0 <= i < n] s`: the members of all the sets.")
        }
        Fold::Set(SetOperator::Difference) => {
            ("Big difference", "`(-)[0 <= i < n] s`: the first set without the others.")
        }
    })
}

/// The name of a section, or another word that is no operator.
pub(super) fn keyword(word: &str) -> Option<Meaning> {
    Some(match word {
        "PARAMETERS" => ("Parameters", "Numbers that can be replaced without editing the file."),
        "DEFINITIONS" => ("Definitions", "Constants, functions and enumerations."),
        "INPUTS" | ".inputs" => ("Inputs", "The signals that the environment drives."),
        "OUTPUTS" | ".outputs" => ("Outputs", "The signals that the system drives."),
        "INITIALLY" => ("Initial assumptions", "If one fails at the first step, the system owes nothing."),
        "PRESET" => ("Initial guarantees", "Owed at the first step whenever `INITIALLY` holds."),
        "REQUIRE" | "REQUIREMENTS" => ("Invariant assumptions", "Assumed at every step: each has an implicit `G`."),
        "ASSERT" | "INVARIANTS" => ("Invariant guarantees", "Owed at every step: each has an implicit `G`."),
        "ASSUME" | "ASSUMPTIONS" | "assume" => ("Assumptions", "Assumed from the first step, with no implicit `G`."),
        "GUARANTEE" | "GUARANTEES" => ("Guarantees", "Owed if the assumptions hold, with no implicit `G`."),
        "SEMANTICS" => ("Semantics", "`Mealy` or `Moore`, perhaps followed by `,Strict` or `,Finite`."),
        "TARGET" => ("Target", "The kind of machine that is wanted. It never changes the formula."),
        "Mealy" => ("Mealy", "An output may depend on the inputs of the same step."),
        "Moore" => ("Moore", "An output may depend only on the inputs of earlier steps."),
        "Strict" => ("Strict", "`ASSERT` is owed until `REQUIRE` first fails, even if an assumption fails later."),
        "Finite" => ("Finite", "Runs are finite and not empty, and the system picks their end."),
        "otherwise" => ("Otherwise", "This clause applies if no other guard holds."),
        _ => return None,
    })
}
