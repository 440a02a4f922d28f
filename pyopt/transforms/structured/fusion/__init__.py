"""Fusion: of producers into the loops over tiles, and of elementwise ops into one another."""
