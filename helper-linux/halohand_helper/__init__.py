"""halohand's helper for Linux."""
