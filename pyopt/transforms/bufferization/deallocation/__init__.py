"""Frees each buffer once, when nothing can use it any more."""
