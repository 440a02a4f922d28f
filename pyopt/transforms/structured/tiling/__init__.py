"""The tiling interface, each dialect's implementation of it, and the loops over tiles."""
