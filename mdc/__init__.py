"""Hieroglyphic text: the sign list, Manuel de Codage, Unicode, layout and SVG."""
