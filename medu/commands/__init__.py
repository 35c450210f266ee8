"""The commands that are not Django management commands."""
