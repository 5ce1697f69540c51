"""Formulas as nested tuples, read from templates and pattern tables and written for `ltlsp-lab generate`."""

import re
from typing import Any

Formula = Any
"""A signal name that starts with `i` or `o`, or a tuple of an operator and its operands."""

UNARY_OPERATORS = ["!", "X", "F", "G"]
BINARY_OPERATORS = ["&&", "&&", "||", "||", "->", "->", "<->", "U", "W", "R"]


def parse_formula(text: str) -> Formula:
    """Reads the syntax of a pattern table, in which `&&` and `||` bind tighter than the other binary operators."""
    tokens = re.findall(r"<->|->|&&|\|\||[()!]|\w+", text)[::-1]

    def read_operand() -> Formula:
        token = tokens.pop()
        if token == "(":
            return (read_binary(), tokens.pop())[0]
        return (token, read_operand()) if token in UNARY_OPERATORS else token

    def read_chain() -> Formula:
        result = read_operand()
        while tokens and tokens[-1] in ("&&", "||"):
            result = (tokens.pop(), result, read_operand())
        return result

    def read_binary() -> Formula:
        left = read_chain()
        return (tokens.pop(), left, read_chain()) if tokens and tokens[-1] != ")" else left

    return read_binary()


def format_formula(formula: Formula) -> str:
    if isinstance(formula, str):
        return formula
    if len(formula) == 2:
        return f"{formula[0]}{' ' * (formula[0] != '!')}{format_formula(formula[1])}"
    return f"({format_formula(formula[1])} {formula[0]} {format_formula(formula[2])})"


def list_subformulas(formula: Formula) -> list[Formula]:
    if isinstance(formula, str):
        return [formula]
    return [formula, *(part for operand in formula[1:] for part in list_subformulas(operand))]


def list_signals(formula: Formula) -> list[str]:
    """Returns the distinct signals in the order of their first occurrence."""
    return list(dict.fromkeys(part for part in list_subformulas(formula) if isinstance(part, str)))


def substitute_signals(formula: Formula, images: dict[str, Formula]) -> Formula:
    if isinstance(formula, str):
        return images[formula]
    return (formula[0], *(substitute_signals(operand, images) for operand in formula[1:]))


def join_formulas(operator: str, operands: list[Formula]) -> Formula:
    return operands[0] if len(operands) == 1 else (operator, join_formulas(operator, operands[:-1]), operands[-1])


def format_tlsf(
    inputs: list[str], outputs: list[str], assumptions: list[str], guarantees: list[str], semantics: str = "Mealy"
) -> str:
    sections = {"INPUTS": inputs, "OUTPUTS": outputs, "ASSUME": assumptions, "GUARANTEE": guarantees}
    body = "".join(f"  {name} {{ {'; '.join(entries)}; }}\n" for name, entries in sections.items() if entries)
    return f'INFO {{ TITLE: "" DESCRIPTION: "" SEMANTICS: {semantics} TARGET: {semantics} }}\nMAIN {{\n{body}}}\n'
