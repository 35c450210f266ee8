"""Transcriptions: their regions and glyphs, review, verification and export."""
