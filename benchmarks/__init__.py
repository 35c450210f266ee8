"""Measurements against targets, on data that the project does not carry."""
