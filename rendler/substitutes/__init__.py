"""What a site shows in place of a page: nothing, a check for bots, a soft 404 or a login."""
