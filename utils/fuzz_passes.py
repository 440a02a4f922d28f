"""Runs random pipelines on generated loop programs, and checks each pass's output.

    python utils/fuzz_passes.py [COUNT] [--first SEED] [--pass NAME]

A program is known by its seed. The input of a pass that fails is saved under build/fuzz/.
"""

import sys
import traceback
from collections import Counter
from pathlib import Path
from random import Random

import click

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "test" / "unit"))

from fuzzing import distinct_passes, random_step, run_step  # noqa: E402
from loop_programs import write_program  # noqa: E402

from pyopt.execute import Effort  # noqa: E402
from pyopt.rewrite.context import ASSUMPTIONS  # noqa: E402

SAMPLING = Effort(timeout=5, samples=48, iterations=0)
PROVING = Effort(timeout=1, samples=48, iterations=2)


def fuzz(seed: int, names: list[str], tally: Counter[str]) -> None:
    """Passes are drawn until three have changed the program."""
    random = Random(seed)
    source = write_program(random)
    assume = random.sample(ASSUMPTIONS, random.choice([0, 0, 0, 1, 4]))
    effort = PROVING if seed % 10 == 0 else SAMPLING
    changes = 0
    for name in random.sample(names, min(len(names), 12)):
        step = random_step(name, random)
        try:
            source, verdicts = run_step(source, step, assume, effort)
        except Exception as failure:
            tally["FAILED"] += 1
            saved = ROOT / "build" / "fuzz" / f"{seed}.mlir"
            saved.parent.mkdir(parents=True, exist_ok=True)
            saved.write_text(source)
            flags = f" --assume={','.join(assume)}" if assume else ""
            click.echo(f"\npyopt {saved} -p 'builtin.module({step})' --validate{flags}")
            is_wrong = isinstance(failure, AssertionError)
            click.echo(
                str(failure).partition("\nmodule")[0] if is_wrong else traceback.format_exc()
            )
            return
        kinds = [verdict.kind for verdict in verdicts if verdict.reason != "unchanged"]
        tally.update(kinds)
        changes += bool(kinds)
        if changes == 3:
            return


@click.command(help=__doc__)
@click.argument("count", default=1000)
@click.option("--first", default=0, help="The seed of the first program.")
@click.option("--pass", "names", multiple=True, help="Use only this pass; may be repeated.")
def main(count: int, first: int, names: tuple[str, ...]) -> None:
    tally: Counter[str] = Counter()
    passes = list(names) or distinct_passes()
    with click.progressbar(range(first, first + count), file=sys.stderr) as seeds:
        for seed in seeds:
            fuzz(seed, passes, tally)
    click.echo(
        f"{count} programs: " + ", ".join(f"{n} {kind}" for kind, n in sorted(tally.items()))
    )
    sys.exit(1 if tally["FAILED"] else 0)


if __name__ == "__main__":
    main()
