"""Writes random input for `ltlsp-lab generate`: patterns.tsv, and TLSF files in corpus/."""

import argparse
from pathlib import Path

from .designs import sample_design
from .grouped import sample_grouped_specification
from .patterns import PatternSampler

MINED_TABLE = Path(__file__).parent.parent / "patterns-full.tsv"
FAMILY_COUNT = 100
"""`generate` samples families uniformly, so this count sets the corpus's share against its 13 built-in families."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m synthetic", description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("--table", type=Path, default=MINED_TABLE, help="the mined patterns")
    parser.add_argument("--patterns", type=int, default=0, help="new guarantees; a third as many assumptions")
    parser.add_argument("--without-mined", action="store_true", help="leaves the mined patterns out of patterns.tsv")
    parser.add_argument("--grouped", type=int, default=0, help="the number of files with exactly-one groups")
    parser.add_argument("--designs", type=int, default=0, help="the number of register-transfer designs")
    parser.add_argument("--seed", type=int, required=True)
    arguments = parser.parse_args()
    table = arguments.table.read_text()
    sampler = PatternSampler(table, arguments.seed)
    rows = [] if arguments.without_mined else table.splitlines()
    for side, count in (("assume", arguments.patterns // 3), ("guarantee", arguments.patterns)):
        if count:
            rows += [f"family\tsynthetic_{side}\t1", *sampler.sample_patterns(side, count)]
    arguments.output_directory.mkdir(parents=True, exist_ok=True)
    (arguments.output_directory / "patterns.tsv").write_text("\n".join(rows) + "\n")
    texts = [sample_grouped_specification(sampler) for _ in range(arguments.grouped)]
    texts += [sample_design(sampler.random) for _ in range(arguments.designs)]
    for index, text in enumerate(texts):
        family_directory = arguments.output_directory / f"corpus/family{index % FAMILY_COUNT}"
        family_directory.mkdir(parents=True, exist_ok=True)
        (family_directory / f"{index}.tlsf").write_text(text)


if __name__ == "__main__":
    main()
