"""Turns a glyph's box into the outline of its sign."""
