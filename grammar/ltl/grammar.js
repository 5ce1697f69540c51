// Formulas in the syntax of Spot, one a line. See ../rules.js for why so much is optional.

const { greedy, infix, prefix } = require("../rules.js");

/** Infix operators by level, loosest first. */
const INFIX = [
  [1, "right", ["->", "-->", "=>", "→", "⟶", "⇒", "⟹", "<->", "<-->", "<=>", "↔", "⇔"]],
  [2, "left", ["|", "||", "\\/", "+", "∨", "∪"]],
  [3, "left", ["xor", "^", "⊕"]],
  [4, "left", ["&", "&&", "/\\", "*", "∧", "∩"]],
  [5, "right", ["U", "W", "R", "V", "M"]],
];
const [PREFIX, POSTFIX] = [6, 7];
const PREFIX_SYMBOLS = ["!", "~", "¬", "<>", "◇", "◊", "⋄", "♢", "[]", "□", "⬜", "◻", "○", "◯", "Ⓧ"];

/** Block comments nest to this depth. A bound keeps them regular, so no external scanner has to run at each token. */
const MAX_COMMENT_DEPTH = 8;
const COMMENT_TEXT = /[^*/]|\*+[^*/]|\/+[^*/]/;

/** A block comment up to its closing delimiter, with `depth` levels including its own. */
const openComment = (depth) =>
  seq("/*", repeat(depth > 1 ? choice(COMMENT_TEXT, seq(/\/*/, blockComment(depth - 1))) : COMMENT_TEXT));
const blockComment = (depth) => seq(openComment(depth), /\*+\//);

module.exports = grammar({
  name: "ltl",
  word: ($) => $.identifier,
  extras: ($) => [/[ \t\f\v\u00a0\ufeff]/, $.comment, $.block_comment, $.unclosed_comment],

  rules: {
    specification: ($) => seq(repeat(seq(optional($._line), $._newline)), optional($._line)),
    _line: ($) => choice($.signals, $.assumption, $.guarantee),

    signals: ($) =>
      seq(
        field("name", $.directive),
        optional(":"),
        repeat(choice($.identifier, $.quoted, ",", alias($._character, $.unexpected))),
      ),
    assumption: ($) => seq("assume", repeat($._item)),
    guarantee: ($) => repeat1($._item),
    _item: ($) => choice($._expression, $.unexpected),
    unexpected: ($) => prec(-1, choice(...INFIX.flatMap((level) => level[2]), ")", $._character)),

    _expression: ($) => choice($.identifier, $.quoted, $.number, $.test, $.parenthesized, $.unary, $.binary),
    parenthesized: ($) => greedy("(", optional($._expression), optional(")")),
    test: ($) => prec(POSTFIX, seq(choice($.identifier, $.quoted), $.level)),
    unary: ($) =>
      choice(
        prefix($, PREFIX, field("operator", choice(...PREFIX_SYMBOLS))),
        // Next is not one token, so that empty parentheses without an operand after them stay parentheses.
        prec.right(PREFIX, seq("(", ")", field("operand", $._expression))),
        prefix($, PREFIX, field("operator", $.temporal), optional($.steps)),
      ),
    binary: ($) => choice(...INFIX.map((level) => infix($, ...level))),

    directive: () => /\.[A-Za-z]+/,
    // `GF` is two operators. `GFa` is an identifier: only the declarations tell whether it is one name.
    temporal: () => /[FGX]+/,
    steps: () => /\[([0-9 \t!:.,$]|to|inf)*\]?/,
    // A combining overline equals `=0`, so it is the one mark that no name holds.
    level: () => /=[ \t]*[01]|\u0305/,
    identifier: () => new RustRegex("[\\p{L}_@][[\\p{L}\\p{M}0-9_@'.]--\\u0305]*"),
    quoted: () => /"([^"\\\r\n]|\\[^\r\n])*"/,
    number: () => /[0-9]+/,
    comment: () => /(#|\/\/)[^\r\n]*/,
    block_comment: () => token(blockComment(MAX_COMMENT_DEPTH)),
    unclosed_comment: () => token(openComment(MAX_COMMENT_DEPTH)),
    _newline: () => /[\r\n]/,
    // With `\"` as one token, an unclosed name is not read again from each quote in it.
    _character: () => /\\"|[^ \t\f\v\r\n\u00a0\ufeff]/,
  },
});
