"""How a translation tells of what it leaves out."""

from collections.abc import Callable

from pyopt.ir.diagnostics import Diagnostic
from pyopt.ir.locations import Location

Report = Callable[[Location, str], None]
Remark = Callable[[str], None]  # a report whose location is settled


def report_to(remarks: list[Diagnostic]) -> Report:
    return lambda loc, message: remarks.append(Diagnostic("remark", loc, message))
