"""A long run with hard pages and killed processes."""
