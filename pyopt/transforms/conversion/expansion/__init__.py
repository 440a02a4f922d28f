"""Lowerings that rewrite high-level ops as simpler ones, within the core dialects."""
