"""What the person sees of an agent: the halo, the named pointer and the card."""
