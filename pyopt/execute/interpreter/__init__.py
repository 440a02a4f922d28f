"""One evaluator for every op, over numbers or over terms. What each op does is in `ops/`."""
