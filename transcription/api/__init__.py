"""The REST API, which the workbench in the browser uses too."""
