import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

# It warns of running as root, and advises an option that `medu worker` does not have. Messages are JSON only.
warnings.simplefilter("ignore", SecurityWarning)

app = Celery("medu", include=["corpus.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
