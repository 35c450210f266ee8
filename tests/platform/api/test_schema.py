"""Schemathesis over every operation. `API_EXAMPLES=200` makes a long run of it."""

import os
import re
import socket
from unittest.mock import Mock
from uuid import uuid4

import pytest
import schemathesis
from django.core.management import call_command
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from django.urls import resolve
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from PIL import Image
from schemathesis import GenerationMode, checks

from corpus import jobs
from corpus.models import Job
from scans.pyramid import thumbnail_path, tile_path
from transcription.models import Glyph

EXAMPLES = int(os.environ.get("API_EXAMPLES", 2))
CHECKS = ("not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance")
CSRF = "a" * 32


@pytest.fixture
def real(project, edition, page, editor, read, verify):
    """Values, by their names in a request, that get it past the lookups and the version check to the code behind."""
    text = read(spell="CT237", section="a", witness="G1T")
    verify(read(spell="CT237", section="a", witness="G2T"))
    editor.post(f"drafts/{text['id']}/comment", text="?")
    jobs.enqueue("any", project.pk, "bulk")
    Job.objects.update(state="failed")
    page.tiles_folder.mkdir(parents=True, exist_ok=True)
    for picture in (thumbnail_path(page.tiles_folder), *(tile_path(page.tiles_folder, n, 0, 0) for n in range(6))):
        Image.new("L", (9, 9)).save(picture)
    Glyph.objects.update(version=text["version"])
    glyphs = [glyph["id"] for glyph in text["glyphs"]]
    return {
        "project": project.pk, "edition": edition.pk, "user": editor.user.pk, "id": text["id"], "code": "M17",
        "version": text["version"], "other_version": text["version"], "glyph": glyphs[0], "other": glyphs[1],
        "right": glyphs[2:], "mdc": "A1:B1", "box": [0, 0, 30, 30], "x1": 0, "y1": 0, "x2": 30, "y2": 30,
        "sign": "M17",
    }  # fmt: skip


@pytest.fixture
def schema(real, lead, monkeypatch):
    """Its requests run in this process and this test's transaction. No job runs, and no connection can be opened."""
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_dict(lead.get("schema/?format=json"), config=config)
    schema.app = get_wsgi_application()
    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect"), (socket.socket, "connect_ex")):
        monkeypatch.setattr(owner, name, Mock(side_effect=OSError("No network.")))
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schema
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def aimed(value, real):
    if isinstance(value, list):
        return [aimed(each, real) for each in value]
    if isinstance(value, dict):
        return {name: real[name] if name in real else aimed(each, real) for name, each in value.items()}
    return value


def first_row_at(path):
    rows = getattr(resolve(re.sub(r"{\w+}", "1", path)).func.cls, "queryset", None)
    return 1 if rows is None else rows.order_by("pk").values_list("pk", flat=True).first() or 1


def aim(case, real):
    """At rows that exist, with the rest left as it was generated."""
    case.path_parameters = aimed(case.path_parameters, real | {"id": first_row_at(case.operation.path)})
    case.body, case.query = aimed(case.body, real | {"action": str(uuid4())}), aimed(case.query, {"cursor": ""})
    case.headers.pop("If-Match", None)


def test_the_schema_is_valid(db, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yml")


def test_no_request_meets_a_server_error_and_every_answer_is_as_the_schema_says(schema, real, lead):
    cookies, succeeded, failures = {"medu_session": lead.client.session.session_key, "medu_csrf": CSRF}, set(), {}

    def attempt(case, left_as_generated):
        if left_as_generated is not None:
            aim(case, {name: value for name, value in real.items() if name not in left_as_generated})
        with transaction.atomic():
            response = case.call(cookies=cookies, headers={"X-CSRFToken": CSRF})
            transaction.set_rollback(response.status_code != 201)  # What is made is there for later requests.
        try:
            case.validate_response(response, checks=[getattr(checks, name) for name in CHECKS])
        except BaseExceptionGroup as failure:  # Kept, so that one run reports every operation that fails.
            failures.setdefault(case.operation.label, failure.message)
        if response.status_code < 300:
            succeeded.add(case.operation.label)

    some_names = st.sets(st.sampled_from(sorted(real.keys() - {"project"}))) | st.none()
    briefly = settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    operations = sorted((each.ok() for each in schema.get_all_operations()), key=lambda each: "{id}" in each.path)
    for operation in operations:
        cases = st.one_of([operation.as_strategy(mode) for mode in GenerationMode])
        briefly(given(cases, some_names)(attempt))()
    assert not failures, "\n".join(f"{label}: {failure}" for label, failure in failures.items())
    never = {operation.label for operation in operations} - succeeded
    assert len(never) < len(operations) / 2, f"Too few were reached past the checks of their input: {never}"
