"""WebKit: a session, and the small browser around WebKitGTK that it drives."""
