"""Tests the checker by mutation: no wrong version of a proved rewrite may be proved.

    python utils/mutate_proofs.py [COUNT] [--first SEED]

COUNT is the number of mutants that differ natively. The proof by dataflow is also asked on its own,
since the samples that come before it would hide its faults.
"""

import sys
from collections import Counter
from itertools import count
from pathlib import Path

import click

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "test" / "unit"))

from mutation import try_mutant  # noqa: E402


@click.command(help=__doc__)
@click.argument("wanted", metavar="[COUNT]", default=2000)
@click.option("--first", default=0, help="The seed of the first mutant.")
def main(wanted: int, first: int) -> None:
    tally: Counter[str] = Counter()
    for seed in count(first):
        differs, is_proved, kind, text = try_mutant(seed)
        if not differs:
            continue
        tally["proved" if is_proved else kind] += 1
        if is_proved or kind != "counterexample":
            saved = ROOT / "build" / "mutants" / f"{seed}.mlir"
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text(text)
            click.echo(f"{saved}: {'PROVED' if is_proved else kind}")
        if tally.total() % 25 == 0 or tally.total() == wanted:
            click.echo(f"{tally.total()} of {seed - first + 1} mutants differ: {dict(tally)}")
        if tally.total() == wanted:
            sys.exit(1 if tally["proved"] else 0)


if __name__ == "__main__":
    main()
