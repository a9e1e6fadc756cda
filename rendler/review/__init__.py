"""`rendler review`: a run as web pages on which a person decides. docs/review.md describes them."""
