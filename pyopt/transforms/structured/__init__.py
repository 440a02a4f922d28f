"""Transforms of structured ops and tensors: tile, fuse, pad and vectorize."""
