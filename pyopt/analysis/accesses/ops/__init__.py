"""Each dialect's answers to `ACCESS` and `VIEW`."""
