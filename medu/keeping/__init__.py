"""Keeping an installation's data: backups, upgrades and check-ups."""
