"""Decides what each line of a file does to the project."""

from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Project
from corpus.references import tidy
from corpus.sign_list import signs_of
from imports.report import MOST_SHOWN, Outcome, Report
from imports.texts import writing
from imports.texts.catalogue import Catalogue
from imports.texts.lines import Known, Line, known_in, worded
from imports.texts.typed import Typist
from transcription.models import Attestation, Status

MAX_GLYPHS = 5_000_000  # In one import. The whole corpus has 1.5 million.
MAX_RETYPED = 10_000  # Texts whose signs one import replaces. Each is matched sign by sign, to keep boxes and history.


class Texts:
    """Add the lines, `compare`, and later `save`."""

    def __init__(self, project: Project, report: Report) -> None:
        self._project, self._report = project, report
        self.catalogue, self.signs = Catalogue(project, report), signs_of(project.pk)
        self.typist = Typist(self.signs)
        self._lines: dict[object, Line] = {}
        self._work = writing.Work()

    def add(self, line: Line) -> None:
        """A text may be given more than once, if its rows agree."""
        if line.attestation == Attestation.OMITTED and line.typed.signs:
            raise Refusal("The text is marked as omitted, but has signs.")
        first = self._lines.setdefault((id(line.section), id(line.copy)) if line.section else line, line)
        if first is line:
            return
        wordings = {worded(each.attestation, each.typed.mdc) for each in (first, line) if each.gives_signs}
        if len(wordings) > 1 or any(first.glosses.get(name, text) != text for name, text in line.glosses.items()):
            raise Refusal(
                f"{line} is given differently in {first.place}. If the witness has the spell twice, name the copies."
            )
        first.glosses |= line.glosses
        if line.gives_signs:
            first.typed, first.attestation, first.predictions = line.typed, line.attestation, line.predictions

    def compare(self) -> None:
        known = known_in(self._project)
        outcomes: list[Outcome] = []
        for line in self._lines.values():
            if len(outcomes) < MOST_SHOWN:
                self._show(line)
            line.known = known.get((line.section.pk, line.copy.pk)) if line.section and line.copy else None
            outcomes.append(self._change(line, line.known) if line.known else self._create(line))
        self.catalogue.tally()
        for outcome in Outcome:
            self._report.count("texts", outcome, outcomes.count(outcome))
        added = (*self._work.created, *self._work.filled)
        signs = sum(line.typed.signs.count("-") + 1 for line in added if line.typed.signs)
        self._report.count("signs", Outcome.NEW, signs)
        if sum(len(line.typed.glyphs) for line in (*added, *self._work.retyped)) > MAX_GLYPHS:
            raise Refusal(f"One import may bring at most {MAX_GLYPHS:,} signs. Divide the file.")
        if len(self._work.retyped) > MAX_RETYPED:
            raise Refusal(f"One import may replace the signs of at most {MAX_RETYPED:,} texts. Divide the file.")

    def save(self, act: Act) -> None:
        self.catalogue.save(act)
        writing.write(act, self._project.pk, self._work)

    def _create(self, line: Line) -> Outcome:
        self._work.created.append(line)
        return Outcome.NEW

    def _change(self, line: Line, known: Known) -> Outcome:
        line.id = known.id
        outcomes = {self._change_signs(line, known)}
        for name, text in list(line.glosses.items()):
            ours = getattr(known, name)
            if ours == text or tidy(ours) == tidy(text):
                del line.glosses[name]
            elif ours and not self._report.may_overwrite(line.place, f"The {name} of {line}", ours, text):
                del line.glosses[name]
                outcomes.add(Outcome.KEPT)
        if line.glosses:
            self._work.glossed.append(line)
            outcomes.add(Outcome.CHANGED)
        return next((outcome for outcome in (Outcome.KEPT, Outcome.CHANGED) if outcome in outcomes), Outcome.UNCHANGED)

    def _change_signs(self, line: Line, known: Known) -> Outcome:
        ours, theirs = worded(known.attestation, known.mdc), worded(line.attestation, line.typed.mdc)
        if not line.gives_signs or ours == theirs:
            return Outcome.UNCHANGED
        if known.is_blank:
            self._work.filled.append(line)
            return Outcome.CHANGED
        # A person's text takes the place of a machine's draft unasked. Another machine's does not.
        is_free = known.status == Status.DRAFT and line.predictions is None
        if is_free or self._report.may_overwrite(line.place, f"The text of {line}", ours, theirs):
            self._work.retyped.append(line)
            return Outcome.CHANGED
        return Outcome.KEPT

    def _show(self, line: Line) -> None:
        self._report.show(
            Spell=str((line.section and line.section.spell) or ""), Section=str(line.section or ""),
            Witness=str(line.copy or ""), Signs=worded(line.attestation, line.typed.mdc),
            **{name.capitalize(): text for name, text in line.glosses.items()},
        )  # fmt: skip
