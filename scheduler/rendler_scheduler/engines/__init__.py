"""An engine turns a place to run into offers and replies."""
