"""The IR: operations, values, types and attributes, how ops are defined, and the verifier."""
