"""The memory-access interface: which elements of which buffer an op touches.

Whether it reads or writes them is in its effects. An op that does not implement the interface may
touch any element of the memrefs that its effects name.
"""

from pyopt.analysis.accesses.box import ACCESS, VIEW, Box, Side, box_of, whole
from pyopt.analysis.accesses.index_forms import IndexForms

__all__ = ["ACCESS", "VIEW", "Box", "IndexForms", "Side", "box_of", "whole"]
