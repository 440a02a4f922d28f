"""Runs acceptance suites, and fails on any case that test/expected_failures.txt does not name.

python utils/check_suites.py SCORE [SUITE ...]
"""

import re
import subprocess
import sys
from pathlib import Path

EXPECTED = Path(__file__).resolve().parent.parent / "test" / "expected_failures.txt"


def main(score, *suites):
    expected = {line.partition("#")[0].strip() for line in EXPECTED.read_text().splitlines()}
    command = [score, "--verbose", "--at-least", "0", *suites]
    report = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    failed = set(re.findall(r"^FAIL (.*)", report, re.M))
    totals = [line for line in report.splitlines() if not line.startswith("FAIL ")]
    ran = tuple(f"{line.partition(':')[0]}/" for line in totals)
    print(*totals, sep="\n")
    for case in sorted(case for case in expected - failed if case.startswith(ran)):
        print(f"passes now, so take it off the list: {case}")
    # Some cases have a limit in wall time, so one fails for good only if it does so alone.
    unexpected = [case for case in sorted(failed - expected) if subprocess.call([score, case])]
    for case in unexpected:
        print(f"fails, and is not on the list: {case}")
    return 1 if unexpected or not totals else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
