"""The entry point of `pyopt`, whose imports are most of a small run."""

from __future__ import annotations

import gc


def opt() -> None:
    gc.disable()  # before the imports, in which it would find nothing
    from pyopt.cli.opt import main

    main()
