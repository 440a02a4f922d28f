"""An mlir-opt in Python."""
