"""The polyhedral model of loop nests, and the dependences and legality checks built on it.

Importing this package imports isl, so import it where it is first needed.
"""

from pyopt.analysis.polyhedral.dependences import Dependence, Dependences
from pyopt.analysis.polyhedral.isl_context import isl_budget
from pyopt.analysis.polyhedral.model import Access, Model, Statement

__all__ = ["Access", "Dependence", "Dependences", "Model", "Statement", "isl_budget"]
