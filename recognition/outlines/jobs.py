"""The job that traces outlines."""
