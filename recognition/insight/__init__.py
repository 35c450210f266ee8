"""Shows how far the machine can be trusted: the report, the map of signs, and searches by likeness."""
