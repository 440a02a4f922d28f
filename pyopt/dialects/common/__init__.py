"""What several dialects share: syntax, verifiers, folds and the meaning of arithmetic."""
