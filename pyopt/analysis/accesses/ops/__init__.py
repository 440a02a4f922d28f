"""Each dialect's implementations of `ACCESS` and `VIEW`."""
