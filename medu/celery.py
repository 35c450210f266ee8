from celery import Celery

app = Celery("medu", include=["corpus.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
