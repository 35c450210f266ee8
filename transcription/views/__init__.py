"""The screens that show texts, and the team's work on them."""
