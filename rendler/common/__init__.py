"""What all other parts use: errors, limits, wording, and reading texts and images."""
