"""The screens for accounts, projects and editions."""
