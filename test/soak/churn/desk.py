"""The person's own window, as an app with another identity. Nothing of an agent's may ever reach it."""

import gtk3  # noqa: F401
