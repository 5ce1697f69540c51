//! The long texts of the SARIF rules.

use ltlsp_syntax::Code;

/// For each diagnostic code, its `fullDescription` and its `help`.
const RULE_TEXTS: &[(&str, &str, &str)] = &[
    (
        "syntax",
        "The text does not follow the grammar of its language, so the file has no verdict.",
        "Add or remove what the message names. A later error may be a consequence of the first.",
    ),
    (
        "wrong-operator",
        "The operator belongs to another language than that of the file.",
        "Write the operator that the fix offers, such as `&&` for `&` in TLSF.",
    ),
    (
        "header",
        "A field of INFO or a key of a BoSy file has no valid value, so the semantics is undefined.",
        "Give the field or key once, with one of the values that the message lists.",
    ),
    (
        "missing-field",
        "INFO lacks TITLE or DESCRIPTION. The meaning is unaffected, but other tools may refuse the file.",
        "Add the field to INFO.",
    ),
    (
        "unknown-name",
        "The name refers to no signal, parameter, definition or binder that is in scope.",
        "Correct the spelling, or declare the name.",
    ),
    (
        "similar-name",
        "A name that is not declared resembles a declared one, and is read as a separate signal.",
        "Correct the spelling, or declare the name if it is a separate signal.",
    ),
    (
        "duplicate-name",
        "Two declarations have one name. The bit `a[0]` of a bus also takes the name `a_0`.",
        "Rename or remove one of the declarations.",
    ),
    (
        "no-signals",
        "Synthesis needs each signal to be an input or an output, and the file has no valid list of either.",
        "Add `.inputs` and `.outputs` lines, or a `.part` file with the same stem.",
    ),
    (
        "unknown-parameter",
        "A value was given for a name that is not in the file's PARAMETERS.",
        "Correct the name after --param, or declare the parameter.",
    ),
    (
        "type",
        "An operator or function got a number, set, bus or formula where it needs another kind of value.",
        "Pass the kind and number of values that the message names.",
    ),
    (
        "out-of-range",
        "After expansion, an index is negative or not less than the width of its bus.",
        "Correct the index or its range, or widen the bus. Indices start at 0.",
    ),
    (
        "evaluation",
        "The expansion reached an expression whose value is undefined for the current parameter values.",
        "Correct the operands, or add a clause that covers this case.",
    ),
    (
        "enumeration",
        "All patterns of an enumeration must have one width, and no bit vector may match two of its values.",
        "Correct the patterns.",
    ),
    (
        "recursion",
        "Expanding the definition leads to the same call again, so the expansion cannot end.",
        "Add a base case, and change an argument in each recursive call.",
    ),
    (
        "limit",
        "The size, nesting or expansion of the file exceeds the limit that the message states.",
        "Use smaller parameters or ranges, or split the formula.",
    ),
    (
        "unrealizable",
        "The environment has a strategy that makes every controller violate the specification.",
        "Weaken a guarantee or add an assumption. `ltlsp synth` gives the counter-strategy.",
    ),
    (
        "split-name",
        "An undeclared word that starts with F, G or X is read as temporal operators and a shorter name.",
        "Put a space after the operators, or quote or declare the name.",
    ),
    (
        "stale-status",
        "The //STATUS comment states the opposite of the proved verdict.",
        "Update the comment, or undo the edit that changed the verdict.",
    ),
    (
        "no-properties",
        "The file has neither an assumption nor a guarantee, so it is realizable by any controller.",
        "Add a guarantee, or check that the properties are not commented out.",
    ),
    (
        "unused-signal",
        "The signal occurs in no property. A controller may ignore such an input, and drive such an output freely.",
        "Add the missing property, or remove the declaration.",
    ),
    (
        "unused-definition",
        "No property or declaration depends on this definition.",
        "Use the definition, or remove it.",
    ),
    (
        "ambiguous-precedence",
        "TLSF binds U, W and R more loosely than the Boolean connectives, and Spot binds them more tightly.",
        "Add parentheses for the intended grouping.",
    ),
    (
        "initial-only",
        "Without a temporal operator, a guarantee constrains the first step and no later one.",
        "Put `G` before the guarantee if it must hold at every step.",
    ),
    (
        "duplicate-property",
        "The property equals an earlier one of its section, apart from layout and the spelling of operators.",
        "Finish editing the copy, or remove it.",
    ),
    (
        "unfinished-line",
        "The line ends with an operator, so it and the next line are read as one entry.",
        "Finish the line with an operand and `;`, or indent the next line.",
    ),
    (
        "unrealizable-core",
        "The marked guarantees are unrealizable together, under all the assumptions.",
        "Weaken one of the marked guarantees, or apply a fix: each adds an assumption that is proved to suffice.",
    ),
    (
        "contradictory-assumptions",
        "No run satisfies the marked assumptions, so the specification is realizable only vacuously.",
        "Correct or remove one of the marked assumptions.",
    ),
    (
        "breakable-assumption",
        "The system can falsify the marked assumption, and is then free of the guarantees that depend on it.",
        "Assume only what the environment can keep, whatever the system does.",
    ),
    (
        "dead-trigger",
        "The left side of the implication is false on every run that satisfies the linked properties.",
        "Correct the trigger or one of the linked properties.",
    ),
    (
        "unnecessary-guarantee",
        "At the current parameter values, the specification is equivalent without all marked guarantees.",
        "Remove the guarantee unless other parameter values need it, or keep it as documentation.",
    ),
    (
        "aiger",
        "The file does not follow the AIGER format, so it describes no circuit.",
        "Correct the marked line, or generate the circuit again.",
    ),
    (
        "unused-gate",
        "The gate or latch lies outside the cone of influence of every output.",
        "Remove it, or connect it to the output that should depend on it.",
    ),
];

/// The `fullDescription` and the `help` of `code`.
pub fn get_rule_text(code: Code) -> Option<(&'static str, &'static str)> {
    RULE_TEXTS.iter().find(|rule| rule.0 == code.as_str()).map(|&(_, description, help)| (description, help))
}
