"""Looking for a page's own faults: scripts find suspects, and screenshots prove them."""
