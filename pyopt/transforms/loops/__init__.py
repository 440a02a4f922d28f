"""Transforms of loops."""
