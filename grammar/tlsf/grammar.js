// TLSF 1.1 and 1.2, with SyFCo's precedence. See ../rules.js for why so much is optional.

const { greedy, infix, prefix } = require("../rules.js");

/** Infix operators by level, loosest first. `&`, `^`, `=>` and `<=>` are parsed only to be reported. */
const INFIX = [
  [1, "left", [":"]],
  [2, "left", ["~"]],
  [3, "left", ["T"]],
  [4, "right", ["S"]],
  [5, "left", ["R"]],
  [6, "right", ["U"]],
  [7, "right", ["W"]],
  [8, "right", ["->", "IMPLIES", "<->", "EQUIV", "=>", "<=>"]],
  [9, "left", ["||", "OR", "^"]],
  [10, "left", ["&&", "AND", "&"]],
  [12, "left", ["IN", "ELEM", "<-"]],
  [13, "left", ["==", "EQ", "!=", "/=", "NEQ", "<", "LE", "<=", "LEQ", ">", "GE", ">=", "GEQ"]],
  [14, "left", ["(+)", "CUP"]],
  [15, "left", ["(*)", "CAP"]],
  [16, "right", ["(\\)", "(-)", "SETMINUS"]],
  [18, "left", ["+", "PLUS", "-", "MINUS"]],
  [19, "right", ["/", "DIV", "%", "MOD"]],
  [20, "left", ["*", "MUL"]],
];
const [LOGIC, SETS, NUMBERS, POSTFIX] = [11, 17, 21, 22];

const SECTIONS = [
  "PARAMETERS", "DEFINITIONS", "INPUTS", "OUTPUTS", "INITIALLY", "PRESET", "REQUIRE", "REQUIREMENTS",
  "ASSERT", "INVARIANTS", "ASSUME", "ASSUMPTIONS", "GUARANTEE", "GUARANTEES",
];

/** A big operator with its `[`, as one token: that tells `&&[` from the infix `&&`. */
const opener = (...spellings) => token(seq(choice(...spellings), /\s*/, "["));

/** Expressions with separators between them; any may be missing. */
const list = ($, next = $._next) => seq(optional($._expression), repeat(next));

const big = ($, level, operator) => {
  const start = [field("operator", alias(operator, $.big_operator)), list($)];
  return choice(prefix($, level, ...start, "]"), greedy(...start));
};

const braces = (item) => [optional("{"), repeat(item), optional("}")];

module.exports = grammar({
  name: "tlsf",
  word: ($) => $.identifier,
  externals: ($) => [$.block_comment, $.unclosed_comment, $.defined_name],
  extras: ($) => [/[\s\u00a0\ufeff]/, $.comment, $.block_comment, $.unclosed_comment],

  rules: {
    specification: ($) => repeat(choice($.info, $.block, $.section, $._outside, alias("}", $.unexpected))),

    info: ($) => greedy(field("name", "INFO"), ...braces(choice($.field, $._outside))),
    field: ($) =>
      greedy(
        field("name", choice("TITLE", "DESCRIPTION", "SEMANTICS", "TARGET", "TAGS")),
        optional(":"),
        repeat(choice($.string, $.identifier, ",")),
      ),

    block: ($) => greedy(field("name", choice("GLOBAL", "MAIN")), ...braces(choice($.section, $._outside))),
    section: ($) => greedy($._section_start, repeat($._item), optional("}")),
    _section_start: ($) =>
      prec.right(1, choice(seq(field("name", choice(...SECTIONS)), optional("{")), seq(field("name", $.identifier), "{"))),
    _outside: ($) => alias(choice($.identifier, $.string, $._character), $.unexpected),

    // All sections share their items: a declaration is a name or an indexed name.
    _item: ($) => choice($._expression, $.definition, $.enumeration, ";", $.unexpected),
    unexpected: ($) =>
      prec(-1, choice(...INFIX.flatMap((level) => level[2]), ")", "]", $._strong_close, ",", "..", "=", "[", $.string, $._character)),

    definition: ($) =>
      greedy(field("name", $.defined_name), optional($.parameters), "=", repeat($._expression)),
    parameters: ($) => seq("(", repeat(choice($.identifier, ",", alias($._character, $.unexpected))), ")"),

    enumeration: ($) =>
      greedy("enum", optional(field("name", choice($.defined_name, $.identifier))), optional("="), repeat($.variant)),
    variant: ($) =>
      prec.right(1, seq(field("name", $.identifier), optional(seq(":", optional($.bits), repeat($._next_bits))))),
    _next_bits: ($) => greedy(",", optional($.bits)),

    _expression: ($) =>
      choice(
        $.identifier, $.number, $.true, $.false, $.otherwise, $.wildcard,
        $.parenthesized, $.set, $.size, $.call, $.index, $.unary, $.binary, $.big,
      ),

    parenthesized: ($) => greedy("(", optional($._expression), optional(")")),
    set: ($) => greedy("{", list($, choice($._next, $._last)), optional("}")),
    // Written inside a `repeat`, these would end as early as they can.
    _next: ($) => greedy(",", optional($._expression)),
    _last: ($) => greedy("..", optional($._expression)),
    size: ($) => greedy("|", optional(seq($._expression, optional("|")))),
    call: ($) => prec(POSTFIX, seq(field("name", $.identifier), $.arguments)),
    arguments: ($) => greedy("(", list($), optional(")")),
    index: ($) => prec(POSTFIX, seq(field("name", $.identifier), $.subscript)),
    subscript: ($) => greedy("[", optional($._expression), optional("]")),

    unary: ($) =>
      choice(
        prefix($, LOGIC, field("operator", choice("!", "NOT"))),
        prefix($, LOGIC, field("operator", choice("X", "F", "G", "Y", "O", "H")), optional($.steps)),
        prefix($, NUMBERS, field("operator", choice("SIZEOF", "SIZE", "MIN", "MAX"))),
      ),
    steps: ($) =>
      greedy(
        choice("[", alias($._strong_open, "[!")),
        optional($._expression),
        optional(choice("]", alias($._strong_close, "!]"))),
      ),
    binary: ($) => choice(...INFIX.map((level) => infix($, ...level))),
    big: ($) =>
      choice(
        big($, LOGIC, opener("&&", "AND", "FORALL", "||", "OR", "EXISTS")),
        big($, SETS, opener("(+)", "CUP", "(*)", "CAP", "(-)", "(\\)", "SETMINUS")),
        big($, NUMBERS, opener("+", "SUM", "*", "PROD")),
      ),

    true: () => "true",
    false: () => "false",
    otherwise: () => "otherwise",
    wildcard: () => "_",
    identifier: () => /[\p{L}_@][\p{L}\p{M}0-9_@']*/,
    number: () => /[0-9]+/,
    bits: () => token(prec(1, /[0-9*]+/)),
    string: () => /"([^"\\]|\\(.|\n))*"/,
    comment: () => /\/\/[^\r\n]*/,
    _strong_open: () => /\[\s*!/,
    _strong_close: () => /!\s*\]/,
    // With `\"` as one token, an unclosed string is not read again from each quote in it.
    _character: () => /\\"|[^\s\u00a0\ufeff]/,
  },
});
