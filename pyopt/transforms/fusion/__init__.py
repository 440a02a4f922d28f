"""Transforms that bring the ops of different loops or iterations together, or take them apart."""
