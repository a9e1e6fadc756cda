"""`rendler vdom --serve`: dumps over HTTP, from warm browsers."""
