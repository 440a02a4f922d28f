"""Runs IR as machine code, which llvmlite makes for this machine.

A `library.Library` lowers, compiles and links functions, and calls them on plain numbers. It is
used by `programs` (the interpreter's inputs and outcomes), `runner` (mlir-runner's conventions) and
`callables` (Python's values).
"""
