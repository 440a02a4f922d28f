"""Promotes stack slots to values. `slots` is what a dialect tells it, and `promote` the work."""
