"""Lowers to the llvm dialect: a set of patterns for each dialect, and `everything` for them all.

The patterns make the ops that MLIR's own make, so the two tools' passes can be mixed.
"""
