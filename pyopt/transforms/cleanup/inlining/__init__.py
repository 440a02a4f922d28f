"""Inlining: `legality` says where it is right, `splice` does it, `inliner` picks the calls."""
