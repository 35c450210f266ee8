"""Every change to a text: one function each, which locks it, checks permission and records the event."""
