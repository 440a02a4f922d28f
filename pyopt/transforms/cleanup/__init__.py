"""Transforms that simplify any IR."""
