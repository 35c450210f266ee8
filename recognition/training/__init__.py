"""Generated pages, networks, losses and evaluation. No Django."""
