"""A generated corpus like the Coffin Texts, with its history, for timing. It says nothing of accuracy."""

PAGES, TEXTS, PEOPLE = 3_300, 100_000, 22
