"""Specifications in the style of the `tsl_paper` family.

They have groups of outputs of which exactly one holds, and often a nested contract
`invariants && (assumptions -> guarantees)`.
"""

from .formulas import Formula, format_formula, format_tlsf, join_formulas, list_subformulas
from .patterns import PatternSampler

MAX_SIGNALS, MAX_STATEMENT_SIZE = 16, 190


def encode_exactly_one(signals: list[str], style: int) -> Formula:
    """Style 0 is the recursive encoding of `tsl_paper`, 1 a disjunction of cubes, and 2 pairwise exclusion."""
    if len(signals) == 1:
        return signals[0]
    if style == 0:
        halves = signals[: len(signals) // 2], signals[len(signals) // 2 :]
        cases = (
            ("&&", encode_exactly_one(own, style), ("!", join_formulas("||", other)))
            for own, other in (halves, halves[::-1])
        )
        return ("!", ("<->", *cases))
    if style == 1:
        cubes = [[name if name == high else ("!", name) for name in signals] for high in signals]
        return join_formulas("||", [join_formulas("&&", cube) for cube in cubes])
    pairs = [("!", ("&&", left, right)) for index, left in enumerate(signals) for right in signals[:index]]
    return join_formulas("&&", [join_formulas("||", list(signals)), *pairs])


def sample_grouped_specification(sampler: PatternSampler) -> str:
    """Returns the text of a TLSF file."""
    inputs = [f"i{index}" for index in range(sampler.random.randint(2, sampler.random.randint(4, 12)))]
    outputs: list[str] = []
    groups, has_groups = [], sampler.flip_coin(0.7)
    for _ in range(sampler.random.randint(1, sampler.random.randint(2, 6))):
        size = sampler.choose_weighted({1: 2, 2: 9, 3: 8, 4: 3, 5: 1})
        if len(outputs) + size <= MAX_SIGNALS:
            groups.append([f"o{len(outputs) + index}" for index in range(size)])
            outputs += groups[-1]
    style, compound = sampler.choose_weighted({0: 6, 1: 2, 2: 1}), sampler.random.uniform(0.1, 0.6)
    invariants = [("G", encode_exactly_one(group, style)) for group in groups if has_groups]
    assumptions, guarantees = [], []
    for group in groups:
        local_inputs = sampler.random.sample(inputs, min(len(inputs), sampler.random.randint(2, 5)))
        for _ in range(sampler.random.randint(1, len(group) + 1) - sampler.flip_coin(0.15)):
            targets = group * 3 + outputs if sampler.flip_coin(0.3) else group
            guarantees.append(sampler.sample_property("guarantee", local_inputs, targets, compound, 0.12))
        if len(local_inputs) > 1 and sampler.flip_coin(0.3):
            exclusive = local_inputs[: sampler.random.randint(2, 3)]
            assumptions += [("G", ("!", ("&&", a, b))) for index, a in enumerate(exclusive) for b in exclusive[:index]]
        while sampler.flip_coin(0.45):
            assumptions.append(sampler.sample_property("assume", local_inputs, group, compound / 2, 0.08))
    guarantees = guarantees or [sampler.sample_template("guarantee", inputs, outputs, compound)]
    if assumptions and sampler.flip_coin(0.65 if has_groups else 0.15):
        # `generate` splits an implication into two sections, but keeps this disjunction as one statement.
        contract = ("||", ("!", join_formulas("&&", assumptions)), join_formulas("&&", guarantees))
        if len(list_subformulas(contract)) <= MAX_STATEMENT_SIZE:
            assumptions, guarantees = [], [contract]
    return format_tlsf(
        inputs, outputs, [*map(format_formula, assumptions)], [*map(format_formula, invariants + guarantees)]
    )
