"""`--affine-loop-fusion`: runs slices of one affine nest inside another.

| Module | Job |
|---|---|
| `greedy` | chooses pairs of nests, and repeats until none is left |
| `pair` | fuses one pair, at the best depth that is legal |
| `slices` | the iterations of the source that an iteration of the destination needs |
| `legality` | whether the new order computes the same |
| `sinking` | moves sequential loops inward first |
| `cost` | how much is computed again |
| `buffers` | which buffers are read later, and the private ones that replace the others |
"""
