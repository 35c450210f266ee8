"""A generated corpus like the Coffin Texts, with its history, for timing. It says nothing of accuracy."""

SURE, MISREAD = 0.9931, 0.55  # The machine's confidence in a sign that it read rightly, and in one that it did not.
PAGES, TEXTS, PEOPLE = 3_300, 100_000, 22
