"""A register-transfer specification under construction, and the ways in which engineers spell its common rules."""

import itertools
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field


def conjoin(operands: Iterable[str]) -> str:
    return f"({' && '.join(operands) or 'true'})"


def disjoin(operands: Iterable[str]) -> str:
    return f"({' || '.join(operands) or 'false'})"


def encode_value(bits: Sequence[str], value: int) -> str:
    """Returns the cube that says that `bits`, least significant first, hold `value`."""
    return conjoin(bit if value >> index & 1 else f"!{bit}" for index, bit in enumerate(bits))


@dataclass
class DesignBuilder:
    """Formulas are TLSF text. Every formula that is passed or returned is a literal or has outer parentheses."""

    random: random.Random
    latency: str
    """`X ` if outputs react one step after the inputs, else empty."""
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    guarantees: list[str] = field(default_factory=list)

    def flip_coin(self, probability: float) -> bool:
        return self.random.random() < probability

    def choose(self, *options: str) -> str:
        return self.random.choice(options)

    def choose_count(self, minimum: int, *weights: int) -> int:
        """Returns `minimum + index` with a probability that is proportional to `weights[index]`."""
        return minimum + self.random.choices(range(len(weights)), weights)[0]

    def add_inputs(self, count: int) -> list[str]:
        self.inputs += [f"i{len(self.inputs) + index}" for index in range(count)]
        return self.inputs[-count:]

    def add_outputs(self, count: int) -> list[str]:
        self.outputs += [f"o{len(self.outputs) + index}" for index in range(count)]
        return self.outputs[-count:]

    def add_control_input(self) -> str:
        """Returns a new input that may be active low."""
        return self.choose("", "", "", "!") + self.add_inputs(1)[0]

    def guarantee(self, probability: float, *templates: str, **buses: Sequence[str]) -> None:
        """With `probability`, adds one of `templates` for each bit of `buses`, which name its `{fields}`."""
        self.guarantees += self.instantiate(probability, templates, buses)

    def assume(self, probability: float, *templates: str, **buses: Sequence[str]) -> None:
        """As `guarantee`, for the environment."""
        self.assumptions += self.instantiate(probability, templates, buses)

    def instantiate(self, probability: float, templates: Sequence[str], buses: dict[str, Sequence[str]]) -> list[str]:
        if not self.flip_coin(probability):
            return []
        template = self.random.choice(templates)
        rows = zip(*buses.values(), strict=False) if buses else [()]
        return [template.format(**dict(zip(buses, row, strict=True))) for row in rows]

    def sample_condition(self, signals: Sequence[str]) -> str:
        """Returns a Boolean combination of up to three of `signals`."""
        chosen = self.random.sample(signals, min(len(signals), self.choose_count(1, 5, 4, 2)))
        result, *literals = (self.choose("", "", "!") + signal for signal in chosen)
        for literal in literals:
            result = f"({result} {self.choose(*['&&'] * 6, *['||'] * 3, '<->')} {literal})"
        return result

    def sample_eventually(self, bound: int) -> str:
        """Returns `F`, or a bounded `F` whose deadline is near `bound` steps."""
        bound = max(1, bound + self.choose_count(-1, 2, 5, 3, 1))
        return self.choose("F ", "F ", f"F[0:{bound}] ", f"F[0:{bound}] ", f"F[1:{bound}] ")

    def encode_mutex(self, signals: Sequence[str]) -> str:
        """Returns the invariant that at most one of `signals` holds."""
        pairwise = conjoin(f"!({left} && {right})" for left, right in itertools.combinations(signals, 2))
        ordered = conjoin(f"!({left} && {right})" for left, right in itertools.permutations(signals, 2))
        implied = conjoin(f"({own} -> !{disjoin(other for other in signals if other != own)})" for own in signals)
        cubes = disjoin(conjoin(f"!{other}" for other in signals if other != own) for own in signals)
        return f"G {self.choose(pairwise, pairwise, pairwise, ordered, implied, cubes)}"

    def encode_one_hot(self, signals: Sequence[str]) -> str:
        cubes = disjoin(encode_value(signals, 1 << index) for index in range(len(signals)))
        return f"G {cubes}" if self.flip_coin(0.3) else f"{self.encode_mutex(signals)} && G {disjoin(signals)}"

    def define_register(self, registers: Sequence[str], cases: Sequence[tuple[str, Sequence[str]]]) -> None:
        """Adds next-state rules. The first of `cases` whose condition holds gives the values; otherwise they stay."""
        earlier: list[str] = []
        is_split = self.flip_coin(0.15)
        for condition, values in [*cases, ("", registers)]:
            guard = conjoin([*earlier, condition] if condition else earlier)
            for register, value in zip(registers, values, strict=True):
                if value in ("true", "false"):
                    self.guarantees.append(f"G ({guard} -> X {'!' * (value == 'false')}{register})")
                elif is_split:
                    self.guarantees += [f"G (({guard} && {sign}{value}) -> X {sign}{register})" for sign in ("", "!")]
                else:
                    self.guarantees.append(f"G ({guard} -> ({value} <-> X {register}))")
            earlier.append(f"!{condition}")

    def initialise(self, signals: Sequence[str], value: int = 0) -> None:
        self.guarantee(0.85, encode_value(signals, value))
