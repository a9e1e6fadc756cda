"""How well `rendler qa` tells sound replays from damaged ones."""
