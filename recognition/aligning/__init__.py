"""Aligning a typed text to its regions."""
