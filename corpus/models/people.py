"""Users, projects, and what lets a user into a project."""

import hashlib
from typing import ClassVar, Self

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.urls import reverse
from django.utils import timezone

from corpus.models.constraints import one_of


class User(AbstractUser):
    def __str__(self) -> str:
        return self.get_full_name() or self.username


class Role(models.IntegerChoices):
    """Each role may do all that the ones before it may."""

    VIEWER = 1
    EDITOR = 2
    REVIEWER = 3
    LEAD = 4


class Script(models.TextChoices):
    EGYPTIAN = "egyptian", "Egyptian: Gardiner's list, and the project's own signs"
    OTHER = "other", "Another script: the project's own signs alone"


class Project(models.Model):
    name = models.CharField(max_length=120)
    script = models.CharField(max_length=10, choices=Script, default=Script.EGYPTIAN)
    target_accuracy = models.FloatField(default=0.99, help_text="Of the signs that review skips.")
    sure_from = models.FloatField(default=0.9, help_text="The confidence that gives the target accuracy.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("name", "id")
        constraints = (one_of("project_script", "script", Script),)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    @property
    def is_egyptian(self) -> bool:
        return self.script == Script.EGYPTIAN


class InProject(models.Model):
    """Anything that only a project's members may see. Rows are protected, since history points at them."""

    project = models.ForeignKey(Project, models.PROTECT, related_name="%(class)s_set")

    objects: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True


class Member(InProject):
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)
    is_active = models.BooleanField(default=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(name="one_membership", fields=["project", "user"]),
            one_of("member_role", "role", Role),
        )

    def __str__(self) -> str:
        return f"{self.user} ({self.get_role_display()})"


class Secret(InProject):
    """A random string that is shown once. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()

    class Meta:
        abstract = True

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @classmethod
    def live(cls) -> models.QuerySet[Self]:
        """It lapses when it expires, and while its maker is out of the project."""
        return cls.objects.filter(
            expires_at__gt=timezone.now(),
            created_by__is_active=True,
            created_by__memberships__project=models.F("project"),
            created_by__memberships__is_active=True,
        )

    @classmethod
    def matching(cls, secret: str) -> models.QuerySet[Self]:
        return cls.live().filter(digest=cls.digest_of(secret))


class Invitation(Secret):
    role = models.PositiveSmallIntegerField(choices=Role)

    def __str__(self) -> str:
        return f"Invitation as {self.get_role_display()}"


class ApiToken(Secret):
    name = models.CharField(max_length=80)
    can_write = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.name
