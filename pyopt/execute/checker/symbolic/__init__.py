"""The second value domain: runs a function on all inputs at once, and asks z3 about them."""
