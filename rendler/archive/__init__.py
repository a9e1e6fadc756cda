"""Web archives: reading, indexing, replaying and writing them."""
