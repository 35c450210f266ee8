from unittest.mock import patch

import pytest
from django.core.files.base import ContentFile
from django.db import OperationalError

from corpus.history import Act
from imports import actions
from imports.importers import IMPORTERS
from imports.models import Import


def test_a_commit_whose_answer_is_lost_keeps_its_files(project, lead):
    add = actions._add

    def add_and_lose_the_answer(act, row):
        add(act, row)
        raise OperationalError

    with patch.object(actions, "_add", add_and_lose_the_answer), pytest.raises(OperationalError):
        actions.bring(Act(lead.user), project, IMPORTERS["lines"], [ContentFile(b"section", "a.csv")], {})
    assert (Import.objects.get().folder / "0").read_bytes() == b"section"
