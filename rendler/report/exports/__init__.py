"""A run with its review, in the formats of other programs. docs/review.md describes them."""
