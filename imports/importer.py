"""What an importer is. The browser, the command and the API all work from a table of these."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Project, Role
from imports.reading.sources import Source
from imports.report import Report


@dataclass(frozen=True)
class Option:
    """Something that the person types. It is blank if they do not."""

    name: str
    label: str
    help: str
    max_length: int


@dataclass(frozen=True)
class Order:
    """What somebody has brought to be imported."""

    project: Project
    sources: Sequence[Source]  # With archives unpacked, in the natural order of their names.
    options: Mapping[str, str]
    folder: Path  # For the importer's own use. It lasts until the import is done or discarded.
    progress: Callable[[float], object] = lambda _share: None


@dataclass(frozen=True)
class Plan:
    """Neither step runs for a preview, or if the report has an error. Either may raise a Refusal."""

    apply: Callable[[Act], object]  # In one action, under the project's lock. The sources are gone by then.
    gather: Callable[[], object] = lambda: None  # First, with no transaction open: copying and fetching files.


@dataclass(frozen=True)
class Importer:
    """`plan` compares the order with the project and fills in the report. It writes nothing."""

    name: str
    title: str
    about: str
    plan: Callable[[Order, Report], Plan]
    role: Role = Role.REVIEWER
    options: Sequence[Option] = ()
    needs_files: bool = True

    def checked_options(self, given: Mapping[str, str], *, has_files: bool) -> dict[str, str]:
        if self.needs_files and not has_files:
            raise Refusal("Choose at least one file.")
        own = {option.name: option for option in self.options}
        for name, value in given.items():
            if value and name not in own:
                raise Refusal(f"An import of {self.name} takes no {name}.")
            if value and (len(value) > own[name].max_length or "\0" in value):
                raise Refusal(f"{own[name].label}: give a text of at most {own[name].max_length} characters.")
        return {name: given.get(name, "").strip() for name in own}
