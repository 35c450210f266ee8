"""Collation, search, palaeography and spellings."""
