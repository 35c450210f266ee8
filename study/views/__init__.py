"""The screens for study."""
