"""Files to rows, and addresses to files. Nothing here knows what is being imported."""
