"""Windows, input, clipboard and capture on X11."""
