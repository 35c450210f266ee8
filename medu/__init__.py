"""Settings, URLs, the Celery app and the `medu` command."""
