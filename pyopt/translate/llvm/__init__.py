"""LLVM IR on pyopt's core: its types and instructions, parser, verifier, loops and printer."""
