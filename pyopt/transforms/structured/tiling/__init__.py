"""The tiling interface, which each dialect answers in a module here, and the loops around tiles."""
