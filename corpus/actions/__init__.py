"""Every change to the corpus: one function each, which checks permission and records the event."""
