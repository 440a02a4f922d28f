"""Transformations, as plain functions on IR."""
