// Rules that both grammars use.
//
// The grammars accept every text. Operands and closing brackets are optional, and a token that fits nowhere becomes
// an `unexpected` node, so the parser never starts its own error recovery, whose reach and time are unbounded.
// Lowering finds what is missing. Wherever a construct may end early, the parser prefers to continue it.

/** Something that may end early, and continues if it can. */
const greedy = (...parts) => prec.right(seq(...parts));

const oneOf = (options) => (options.length === 1 ? options[0] : choice(...options));

/** One level of infix operators. The right operand may be missing. */
const infix = ($, level, grouping, operators) => {
  const start = [field("left", $._expression), field("operator", oneOf(operators))];
  return choice(
    prec[grouping](level, seq(...start, field("right", $._expression))),
    prec.right(level, seq(...start)),
  );
};

/** One level of prefix operators. The operand may be missing. */
const prefix = ($, level, ...operator) =>
  prec.right(level, seq(...operator, optional(field("operand", $._expression))));

module.exports = { greedy, infix, prefix };
