"""`rendler vdom`, with a file for each of its four uses."""
