"""From tensors to memrefs, and what follows: hoisting the allocations and freeing them."""
