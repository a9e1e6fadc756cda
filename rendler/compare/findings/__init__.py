"""From the hits of rules to the findings that people read."""
