"""Analyses that follow values through branches, regions and calls."""
