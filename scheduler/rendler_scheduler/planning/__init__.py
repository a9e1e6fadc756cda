"""From what the user typed to a plan and its first pages."""
