"""Lowerings that rewrite complex ops as simpler ones, short of the llvm dialect."""
