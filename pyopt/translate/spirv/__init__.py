"""SPIR-V as a flat stream of instructions: the grammar, and the binary and text formats."""
