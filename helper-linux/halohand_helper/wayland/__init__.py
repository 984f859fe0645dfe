"""A Wayland desktop: a core that knows no compositor, and a back end for each family of them."""
