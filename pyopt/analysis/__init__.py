"""Analyses: queries about IR that do not modify it."""
