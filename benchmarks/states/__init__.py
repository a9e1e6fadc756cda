"""How much of what is hidden --explore finds, and what a state costs."""
