"""Texts and catalogues that come from other programs."""
