"""A run's login, and keeping its values out of what is stored."""
