"""The calls of each dialect that can be inlined."""
