"""What each op does when it runs: one module for each dialect, imported at its first op."""
