"""The canonicalization patterns of scf."""

from pyopt.dialects.scf import EXECUTE_REGION, FOR, IF, INDEX_SWITCH, WHILE
from pyopt.dialects.scf.patterns import branches, edges, for_loop, parallel, while_loop

__all__ = ["branches", "edges", "for_loop", "parallel", "while_loop"]

# These come after each op's own patterns.
for definition in (EXECUTE_REGION, FOR, IF, INDEX_SWITCH, WHILE):
    definition.pattern(edges.forward_invariant_inputs)
    definition.pattern(edges.merge_duplicate_inputs)
    definition.pattern(edges.remove_unused_inputs)
