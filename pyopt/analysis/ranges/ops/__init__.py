"""The ranges of the ops that neither their semantics nor their value-bounds facts settle."""
