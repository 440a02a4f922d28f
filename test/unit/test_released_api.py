"""A program written against a release keeps working: each name, field, flag and option stays."""

from pathlib import Path

import list_api

RELEASED = (Path(__file__).parent / "Inputs" / "released_api.txt").read_text().splitlines()


def promises(lines):
    """`X has a b` promises each of them, so that a later release may add more."""
    for line in lines:
        owner, has, members = line.partition(" has")
        yield from (
            [owner, *[f"{owner} has {member}" for member in members.split()]] if has else [line]
        )


def test_all_that_was_released_is_still_there():
    assert len(RELEASED) > 2000
    assert sorted(set(promises(RELEASED)) - set(promises(list_api.lines()))) == []
