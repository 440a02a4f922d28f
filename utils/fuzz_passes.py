"""Runs each pass on generated programs, and random passes after it, and checks every output.

    python utils/fuzz_passes.py [COUNT] [--seed N] [--pass NAME] [--followers N] [--native N]

Each pass comes first on COUNT programs that it changes. Its input is saved under build/fuzz/ if it
fails. Generated programs also run natively, and are compared with the interpreter.
"""

import os
import sys
import traceback
from collections import Counter
from functools import partial
from hashlib import sha1
from itertools import islice
from multiprocessing import Pool
from pathlib import Path
from random import Random

import click

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "test" / "unit"))

from fuzzing import (  # noqa: E402
    FAILED,
    OUTCOMES,
    REFUSED,
    Attempt,
    attempt,
    attempts,
    distinct_passes,
)
from native_execution import fuzz_natively  # noqa: E402

from pyopt.execute import Effort  # noqa: E402
from pyopt.execute.checker.verdicts import STRENGTHS, UNDECIDED  # noqa: E402
from pyopt.rewrite.context import ASSUMPTIONS  # noqa: E402

EFFORT = Effort(timeout=1, samples=32, iterations=2)
CHANGED = (*STRENGTHS, UNDECIDED, FAILED)
ATTEMPTS_A_CHANGE = 30  # after which the search for programs gives up
NATIVE = "(native code)"

Tally = Counter[tuple[str, str]]  # by pass and outcome


def conditions(random: Random) -> tuple[list[str], Effort]:
    assume = random.sample(ASSUMPTIONS, random.choice([0, 0, 0, 1, 4]))
    return assume, EFFORT


def fuzz_pass(name: str, count: int, followers: int, seed: str) -> Tally:
    random, tally, names = Random(f"after {name} {seed}"), Tally(), distinct_passes()
    for first in islice(attempts(name, f"{seed} {name}", conditions), count * ATTEMPTS_A_CHANGE):
        note(first, tally)
        program = first.after
        for follower in random.sample(names, followers) if program else ():
            following = attempt(program, follower, random, first.assume, EFFORT)
            note(following, tally)
            program = following.after or program
        count -= first.outcome in CHANGED
        if not count:
            break
    return tally


def note(result: Attempt, tally: Tally) -> None:
    tally[result.step.name, result.outcome] += 1
    if result.outcome == FAILED:
        text = result.before.text
        saved = ROOT / "build" / "fuzz" / f"{sha1(text.encode()).hexdigest()[:8]}.mlir"
        saved.parent.mkdir(parents=True, exist_ok=True)
        saved.write_text(text, encoding="utf-8")
        click.echo(f"\n{result.report(saved)}")


def fuzz_native_code(seed: int) -> Tally:
    try:
        return Tally([(NATIVE, "sampled" if fuzz_natively(seed) else UNDECIDED)])
    except Exception as failure:
        click.echo(f"\nfuzz_natively({seed}): {traceback.format_exc()}")
        is_llvms_fault = "LLVM cannot compile this" in str(failure)  # see docs/native.md
        return Tally([(NATIVE, REFUSED if is_llvms_fault else FAILED)])


def print_table(tally: Tally) -> None:
    names = sorted({name for name, _ in tally})
    width = max(map(len, names), default=0)
    rows = {
        name: [sum(tally[name, o] for o in CHANGED), *[tally[name, o] for o in OUTCOMES]]
        for name in names
    }
    totals = [sum(column) for column in zip(*[rows[name] for name in names if name != NATIVE])]
    for name, cells in [("", ["changed", *OUTCOMES]), *rows.items(), ("all passes", totals)]:
        click.echo(f"{name:{width}}" + "".join(f"{cell:>10}" for cell in cells))


def call(job: partial[Tally]) -> Tally:
    return job()


@click.command(help=__doc__)
@click.argument("count", default=10)
@click.option("--seed", default=0, help="Another seed gives other programs.")
@click.option("--pass", "names", multiple=True, help="Only this pass comes first; may be repeated.")
@click.option("--followers", default=4, help="How many passes to try on the first one's output.")
@click.option("--native", default=0, help="How many programs to run natively.")
@click.option("--jobs", default=os.cpu_count(), help="How many programs to run at once.")
def main(
    count: int, seed: int, names: tuple[str, ...], followers: int, native: int, jobs: int
) -> None:
    first = names or distinct_passes()
    work = [partial(fuzz_pass, name, count, followers, str(seed)) for name in first]
    work += [partial(fuzz_native_code, seed * native + number) for number in range(native)]
    tally = Tally()
    with (
        Pool(jobs) as pool,
        click.progressbar(pool.imap_unordered(call, work), len(work), file=sys.stderr) as finished,
    ):
        for each in finished:
            tally += each
    print_table(tally)
    failures = sum(number for (_, outcome), number in tally.items() if outcome == FAILED)
    click.echo(f"{failures} failed")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
