"""The screens for importing, and for texts that have no facsimile yet."""
