"""Learning from review: exemplars, and reading again by them. Only workers run the engine for it."""
