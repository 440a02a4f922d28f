"""Changing IR: the builder and rewriter, folding, and the greedy driver."""
