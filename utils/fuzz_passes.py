"""Runs random pipelines on generated loop programs, and checks each pass's output.

    python utils/fuzz_passes.py [COUNT] [--first SEED] [--pass NAME] [--jobs N]

A program is known by its seed. The input of a pass that fails is saved under build/fuzz/.
"""

import os
import sys
import traceback
from collections import Counter
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from random import Random

import click

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "test" / "unit"))

from fuzzing import distinct_passes, random_script, random_step, run_step  # noqa: E402
from loop_programs import write_program  # noqa: E402

from pyopt.execute import Effort  # noqa: E402
from pyopt.passes.pipeline import Step  # noqa: E402
from pyopt.rewrite.context import ASSUMPTIONS  # noqa: E402

EFFORT = Effort(timeout=1, samples=48, iterations=2)
LONGEST_PIPELINE = 3  # in passes that change the program
MOST_DRAWS = 16
OUTCOMES = ("unchanged", "refused", "proved", "bounded", "sampled", "undecided", "FAILED")

Tally = Counter[tuple[str, str]]  # by pass and outcome


def fuzz(names: list[str], seed: int) -> Tally:
    """The passes take turns to come first, on a program that they change. Then any may follow."""
    random, tally = Random(seed), Tally()
    assume = random.sample(ASSUMPTIONS, random.choice([0, 0, 0, 1, 4]))
    source, changes = "", 0
    first, others = names[seed % len(names)], random.choices(names, k=MOST_DRAWS)
    for name in [first] * MOST_DRAWS + others:
        if name == first and changes:
            continue
        if name == first:
            source = write_program(random) + random_script(random)
        step = random_step(name, random)
        try:
            source, verdicts = run_step(source, step, assume, EFFORT)
        except Exception as failure:
            report(seed, source, step, assume, failure)
            return tally + Tally([(name, "FAILED")])
        kinds = [verdict.kind for verdict in verdicts or [] if verdict.reason != "unchanged"]
        outcome = "refused" if verdicts is None else max(["unchanged", *kinds], key=OUTCOMES.index)
        tally[name, outcome] += 1
        changes += bool(kinds)
        if changes == LONGEST_PIPELINE:
            break
    return tally


def report(seed: int, source: str, step: Step, assume: list[str], failure: Exception) -> None:
    saved = ROOT / "build" / "fuzz" / f"{seed}.mlir"
    saved.parent.mkdir(parents=True, exist_ok=True)
    saved.write_text(source)
    flags = f" --assume={','.join(assume)}" if assume else ""
    is_wrong = isinstance(failure, AssertionError)
    details = str(failure).partition("\nmodule")[0] if is_wrong else traceback.format_exc()
    click.echo(f"\npyopt {saved} -p 'builtin.module({step})' --validate{flags}\n{details}")


def print_table(tally: Tally, names: list[str]) -> None:
    width = max(map(len, names))
    rows = {name: [tally[name, outcome] for outcome in OUTCOMES] for name in names}
    totals = [sum(column) for column in zip(*rows.values())]
    for name, cells in [("", OUTCOMES), *rows.items(), ("all", totals)]:
        click.echo(f"{name:{width}}" + "".join(f"{cell:>10}" for cell in cells))


@click.command(help=__doc__)
@click.argument("count", default=1000)
@click.option("--first", default=0, help="The seed of the first program.")
@click.option("--pass", "names", multiple=True, help="Use only this pass; may be repeated.")
@click.option("--jobs", default=os.cpu_count(), help="How many programs to run at once.")
def main(count: int, first: int, names: tuple[str, ...], jobs: int) -> None:
    passes, tally = list(names) or distinct_passes(), Tally()
    with Pool(jobs) as pool:
        tallies = pool.imap_unordered(partial(fuzz, passes), range(first, first + count))
        with click.progressbar(tallies, count, file=sys.stderr) as finished:
            for each in finished:
                tally += each
    print_table(tally, passes)
    failures = sum(tally[name, "FAILED"] for name in passes)
    click.echo(f"{count} programs, {failures} failed")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
