"""Rewrites a module of LLVM IR until SPIR-V has a word for everything in it."""
