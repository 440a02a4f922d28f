"""Value bounds: what is known of integer values and of dimensions. See `analysis.Bounds`."""

from pyopt.analysis.bounds.analysis import FACTS, Bounds, Knowledge, signed_range
from pyopt.analysis.bounds.linear import Dim, Linear, Quantity

__all__ = ["FACTS", "Bounds", "Dim", "Knowledge", "Linear", "Quantity", "signed_range"]
