"""A project's own signs: their screens, endpoints and pictures."""
