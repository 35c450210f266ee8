"""What the importers of texts share: comparing lines with a project, and writing many of them quickly."""
