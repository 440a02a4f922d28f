"""The stack slots of each dialect, and its accesses to them."""
