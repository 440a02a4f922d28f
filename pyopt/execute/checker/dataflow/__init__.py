"""Proof by exact dataflow: for loops of any size, however they have been reordered.

The evaluator runs each loop's body once, on unknown induction variables (`machine`). That gives the
instances of each op as an integer set (`integer_sets`), and isl finds the write that each read sees
(`graph`). Two versions are equal if the same ops compute each result from the same inputs
(`matching`).
"""
