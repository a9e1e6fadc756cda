"""Starting each kind of browser, and the commands that capturing needs of it."""
