"""A module or package for each dialect: its ops, their verifiers, folds and patterns."""
