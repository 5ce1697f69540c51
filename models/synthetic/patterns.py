"""Rows for a pattern table: instances of templates, mutations of mined patterns, and random formulas.

The mined table has about 1,200 patterns, few enough to memorise.
"""

import itertools
import math
import random
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from .formulas import (
    BINARY_OPERATORS,
    UNARY_OPERATORS,
    Formula,
    format_formula,
    list_signals,
    list_subformulas,
    parse_formula,
    substitute_signals,
)

MAX_MINED_SIZE, MAX_PATTERN_SIZE = 22, 45
"""The most operators and signals in a mined pattern that is mutated, and in a new pattern."""

# `c` and `d` stand for conditions, and `a` and `b` for reactions. Each template has its relative frequency.
GUARANTEE_TEMPLATES = {
    "G (c -> a)": 22, "G (c <-> a)": 10, "G (c -> X a)": 12, "G (c -> F a)": 9, "G (c <-> X a)": 2, "G (a -> c)": 4,
    "G (c -> (a W d))": 8, "G (c -> (a U d))": 3, "G (c -> X (a W d))": 4, "G (c -> (d R a))": 2, "a W c": 3,
    "G ((c && X d) -> X a)": 3, "G ((c && X d) <-> X a)": 1, "G (c -> (a W b))": 2, "G (c -> (a U b))": 2,
    "G (c -> (a && X b))": 2, "G (c -> (a || X a))": 1, "G (c -> X X a)": 1, "G (c -> X F a)": 1, "G F a": 2, "a": 2,
    "G (a -> X b)": 2, "G (a -> F b)": 2, "G (a -> b)": 3, "G ((a && c) -> X b)": 3, "G (c -> G a)": 1, "F a": 1,
    "G F c -> G F a": 2, "G F c <-> G F a": 1, "F G c -> F G a": 1, "F c -> F a": 1, "F c <-> F a": 1, "c -> a": 1,
    "G c -> G a": 1, "G (c -> F (a && F b))": 1, "G (c -> (d -> a))": 2, "G ((c -> a) W d)": 1, "G (G c -> F a)": 1,
    "G (c -> ((d -> a) W b))": 1, "G (a -> X (b W c))": 2, "F c -> (!a U c)": 1, "G (c -> F (a || d))": 2,
    "G ((c && F d) -> (a U d))": 1, "G ((c -> a) && (!c -> b))": 2, "G (F c -> F a)": 1, "c R (c -> a)": 1,
}  # fmt: skip
ASSUMPTION_TEMPLATES = {
    "G !(c && d)": 14, "G (c -> d)": 5, "G F c": 8, "c": 3, "G (a -> X c)": 8, "G (a -> F c)": 8, "G (c -> F d)": 3,
    "G (c -> X d)": 3, "G (a -> X (c W b))": 4, "G ((c && a) -> X d)": 4, "G ((c && a) -> X c)": 3, "c W a": 2,
    "G (c -> (c W a))": 2, "G (c -> (d W a))": 2, "G (c -> F !c)": 3, "G (a -> X F c)": 2, "G (c <-> !d)": 2,
    "G (c -> (d U a))": 1, "G F a -> G F c": 2, "G (c || d)": 2, "F G c": 1, "G (a -> c)": 1, "F c": 1,
}  # fmt: skip


class WeightedFormulas:
    def __init__(self, weights: dict[Formula, float]) -> None:
        self.formulas, self.cumulative_weights = list(weights), list(itertools.accumulate(weights.values()))

    def sample(self, generator: random.Random) -> Formula:
        return generator.choices(self.formulas, cum_weights=self.cumulative_weights)[0]


class PatternSampler:
    def __init__(self, table: str, seed: int) -> None:
        self.random = random.Random(seed)
        rows = [line.split("\t") for line in table.splitlines() if line.startswith(("assume", "guarantee"))]
        usages = [dict(re.findall(r"([^,=]+)=\d+/(\d+)", row[1])) for row in rows]
        shape_counts = Counter(family for usage in usages for family in usage)
        self.total_weights = Counter[str]()
        self.mined_texts = {format_formula(parse_formula(row[2])) for row in rows}
        mined: dict[str, dict[Formula, float]] = {"assume": {}, "guarantee": {}}
        for row, usage in zip(rows, usages, strict=True):
            weight = sum(math.sqrt(65536 * int(files) / shape_counts[family]) for family, files in usage.items())
            self.total_weights[row[0]] += round(weight)
            if len(list_subformulas(formula := parse_formula(row[2]))) <= MAX_MINED_SIZE:
                mined[row[0]][formula] = weight
        self.mined = {side: WeightedFormulas(weights) for side, weights in mined.items()}
        self.templates = {
            side: WeightedFormulas({parse_formula(text): weight for text, weight in templates.items()})
            for side, templates in (("assume", ASSUMPTION_TEMPLATES), ("guarantee", GUARANTEE_TEMPLATES))
        }

    def flip_coin(self, probability: float) -> bool:
        return self.random.random() < probability

    def choose_weighted(self, weights: dict[Any, float]) -> Any:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def sample_boolean(self, signals: list[str], compound: float, negated: float = 0.25) -> Formula:
        """Returns a literal, or with probability `compound` a combination of several."""
        if len(set(signals)) > 1 and self.flip_coin(compound):
            left = self.sample_boolean(signals, compound / 2, negated)
            used = list_signals(left)
            right = self.sample_boolean(
                [name for name in signals if name not in used] or signals, compound / 3, negated
            )
            formula = (self.choose_weighted({"&&": 12, "||": 6, "->": 1, "<->": 1}), left, right)
            return ("!", formula) if self.flip_coin(0.08) else formula
        signal = self.random.choice(signals)
        return ("!", signal) if self.flip_coin(negated) else signal

    def sample_template(self, side: str, inputs: list[str], outputs: list[str], compound: float) -> Formula:
        template, images = self.templates[side].sample(self.random), dict[str, Formula]()
        for name in list_signals(template):
            signals = outputs if name in "ab" else inputs * 2 + outputs if self.flip_coin(0.15) else inputs
            used = [signal for image in images.values() for signal in list_signals(image)]
            signals = [signal for signal in signals if signal not in used] or signals
            images[name] = self.sample_boolean(signals, compound * (0.6 if name in "ab" else 1))
        return substitute_signals(template, images)

    def sample_mined(self, side: str, inputs: list[str], outputs: list[str], compound: float) -> Formula:
        images: dict[str, Formula] = {}
        while True:
            pattern = self.mined[side].sample(self.random)
            role_counts = Counter(name[0] for name in list_signals(pattern))
            if role_counts["i"] <= len(set(inputs)) and role_counts["o"] <= len(set(outputs)):
                break
        for name in list_signals(pattern):
            signals = inputs if name[0] == "i" else outputs
            used = [signal for image in images.values() for signal in list_signals(image)]
            unused = [signal for signal in signals if signal not in used]
            images[name] = self.sample_boolean(unused or signals, compound / 3, 0.05)
        return substitute_signals(pattern, images)

    def sample_random(self, signals: list[str], size: int) -> Formula:
        if size <= 1:
            return self.sample_boolean(signals, 0)
        if size == 2 or self.flip_coin(0.35):
            return (self.random.choice(["!", "X", "X", "F", "F", "G"]), self.sample_random(signals, size - 1))
        left_size = self.random.randint(1, size - 2)
        operands = (self.sample_random(signals, part) for part in (left_size, size - 1 - left_size))
        return (self.random.choice(BINARY_OPERATORS), *operands)

    def mutate_formula(self, formula: Formula, donor: Formula) -> Formula:
        """Edits one subformula, possibly with a subformula of `donor`."""
        if not isinstance(formula, str) and self.flip_coin(0.75):
            index = self.random.randrange(1, len(formula))
            return (*formula[:index], self.mutate_formula(formula[index], donor), *formula[index + 1 :])
        graft = self.random.choice(list_subformulas(donor))
        match self.random.randrange(6):
            case 0:
                return (self.random.choice(UNARY_OPERATORS), formula)
            case 1:
                return (self.random.choice(BINARY_OPERATORS), *self.random.sample([formula, graft], 2))
            case 2 | 3 if not isinstance(formula, str):
                return (self.random.choice(UNARY_OPERATORS if len(formula) == 2 else BINARY_OPERATORS), *formula[1:])
        return graft

    def sample_property(
        self, side: str, inputs: list[str], outputs: list[str], compound: float, edit: float
    ) -> Formula:
        """Returns a template or a mined pattern, edited repeatedly with probability `edit`."""
        sample = self.sample_template if self.flip_coin(0.65) else self.sample_mined
        formula = sample(side, inputs, outputs, compound)
        while self.flip_coin(edit):
            formula = self.mutate_formula(formula, sample(side, inputs, outputs, compound))
        return formula

    def sample_patterns(self, side: str, count: int) -> Iterator[str]:
        """Yields `count` rows that are not mined patterns. Together they get 1.5 times the weight of those."""
        usage = max(round(1.5 * self.total_weights[side] / count), 1)
        file_count = math.ceil(usage**2 * count / 65536)
        while count:
            inputs, outputs = ([f"{role}{index}" for index in range(self.random.randint(2, 5))] for role in "io")
            if self.flip_coin(0.12):
                formula = self.sample_random(inputs + outputs, self.random.randint(3, 11))
                formula = ("G", formula) if self.flip_coin(0.7) else formula
            else:
                formula = self.sample_property(side, inputs, outputs, 0.45, 0.4)
            signals = list_signals(formula)
            has_own_signal = any(signal[0] == ("i" if side == "assume" else "o") for signal in signals)
            if has_own_signal and len(list_subformulas(formula)) <= MAX_PATTERN_SIZE:
                numbered = {signal: f"{signal[0]}{index}" for index, signal in enumerate(signals)}
                text = format_formula(substitute_signals(formula, numbered))
                if text in self.mined_texts:
                    continue
                count -= 1
                yield f"{side}\tsynthetic_{side}=1/{file_count}\t{text}"
