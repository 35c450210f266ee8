"""The model for photographs of carved signs: its real walls, its simulated ones, and its recipe."""
