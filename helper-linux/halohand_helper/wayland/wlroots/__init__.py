"""Compositors that speak the wlroots protocols. Each tells of its windows, and binds keys, by an IPC of its own."""
