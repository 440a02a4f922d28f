"""Holds --optimize-loops to its input, natively and bit for bit, on generated kernels.

python utils/fuzz_optimizer.py [COUNT] [--first SEED]
"""

import re
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "test" / "unit"))

from test_optimize_loops import check_generated


@click.command(help=__doc__)
@click.argument("count", default=500)
@click.option("--first", default=0, help="The seed of the first kernel.")
def main(count, first):
    tally = Counter()
    for seed in range(first, first + count):
        start = time.process_time()
        try:
            remarks = check_generated(seed)
        except Exception:
            click.echo(f"seed {seed}: {traceback.format_exc(-3)}")
            remarks = "FAILED"
        if (seconds := time.process_time() - start) > 10:
            click.echo(f"seed {seed} takes {seconds:.0f} s")
        outer = re.sub(
            r"\d+|along \w+|; a test.*|loop nest |\b[ijk]\d* ", "", remarks.split(" | ")[0]
        )
        tally.update(set(outer.replace("optimized: ", "optimized, ").split(", ")))
    for outcome, number in tally.most_common():
        click.echo(f"{number:6} {' '.join(outcome.split())}")
    sys.exit(1 if tally["FAILED"] else 0)


if __name__ == "__main__":
    main()
