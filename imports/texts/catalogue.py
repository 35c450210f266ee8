"""The spells, sections, witnesses and copies that a file names: found in the project, or made all at once."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, TypeVar

from corpus import bulk
from corpus.actions import catalogue
from corpus.errors import Refusal
from corpus.history import Act
from corpus.models import Copy, Event, Project, Section, Spell, Witness
from corpus.references import natural_key, parse_reference, reference_key, tidy
from imports.report import Outcome, Report

Entry = Spell | Section | Witness | Copy
Named = TypeVar("Named", bound=Entry)
# For each kind, in the order in which they are made: what a report calls them, and the fields of their first event.
_KINDS: dict[Any, tuple[str, tuple[str, ...]]] = {
    Spell: ("spells", ("code",)),
    Witness: ("witnesses", ("siglum", "necropolis", "dating", "support")),
    Section: ("sections", ("spell_id", "reference", "order")),
    Copy: ("copies", ("witness_id", "spell_id", "label", "position")),
}


class Catalogue:
    """Each entry is one object, which has no id until `save` if it is new. Entries are keyed by their identity."""

    def __init__(self, project: Project, report: Report) -> None:
        self._project, self._report = project, report
        spells, witnesses = project.spell_set.in_bulk(), project.witness_set.in_bulk()
        self._spells = {spell.sort_key: spell for spell in spells.values()}
        self._witnesses = {witness.sort_key: witness for witness in witnesses.values()}
        self._sections: dict[tuple[int, str], Section] = {}
        self._spells_with: dict[str, list[Spell | None]] = defaultdict(list)
        for section in project.section_set.all():
            spell = section.spell = spells.get(section.spell_id)
            self._sections[id(spell), section.reference] = section
            self._spells_with[section.reference].append(spell)
        self._copies: dict[tuple[int, int, str], Copy] = {}
        for copy in project.copy_set.all():
            copy.witness, copy.spell = witnesses[copy.witness_id], spells.get(copy.spell_id)
            self._copies[id(copy.witness), id(copy.spell), copy.label] = copy
        described = Event.objects.filter(project=project, subject_type="witness", verb="describe")
        self._described = set(described.values_list("subject_id", flat=True))
        self._named: dict[int, tuple[Entry, Outcome]] = {}
        self._said: dict[tuple[int, str], tuple[str, str]] = {}
        self._changes: dict[Entry, dict[str, str]] = defaultdict(dict)
        self.spell, self.witness = cache(self._spell), cache(self._witness)
        self._reference = cache(lambda typed: parse_reference(typed).code_text)

    def _spell(self, typed: str, corpus: str = "") -> Spell:
        """A bare number is a spell of the given corpus, or else of the Coffin Texts."""
        if re.fullmatch(r"\d+\.(0+|\d+E\+0?\d)", typed):  # As a spreadsheet may write a whole number.
            typed = f"{float(typed):.15g}"
        code = catalogue.spell_code_in(self._project, f"{corpus} {typed}" if typed[:1].isdecimal() else typed)
        new = Spell(project=self._project, code=code, sort_key=natural_key(code))
        return self._noted(self._spells.setdefault(new.sort_key, new))

    def _witness(self, typed: str) -> Witness:
        siglum, support = tidy(typed), catalogue.usual_support(self._project)
        new = Witness(project=self._project, siglum=siglum, sort_key=natural_key(siglum), support=support)
        return self._noted(self._witnesses.setdefault(new.sort_key, new))

    def cell(self, spell: str, section: str, witness: str, label: str = "", corpus: str = "") -> tuple[Section, Copy]:
        its_spell = self.spell(spell, corpus) if spell else self._spell_with(section)
        return self.section(its_spell, section), self._copy(its_spell, self.witness(witness), label)

    def _spell_with(self, section: str) -> Spell | None:
        """The spell need not be given for a section that the project has in only one."""
        spells = self._spells_with.get(self._reference(section), [None])
        if None not in spells and len(spells) > 1:
            raise Refusal(f"{section} is a section of both {spells[0]} and {spells[1]}. Give its spell.")
        return None if None in spells else spells[0] and self._noted(spells[0])

    def section(self, spell: Spell | None, typed: str) -> Section:
        key = id(spell), self._reference(typed)
        if key not in self._sections:
            self._sections[key] = Section(project=self._project, spell=spell, reference=key[1])
        return self._noted(self._sections[key])

    def _copy(self, spell: Spell | None, witness: Witness, label: str) -> Copy:
        key = id(witness), id(spell), label and tidy(label)
        if key not in self._copies:
            self._copies[key] = Copy(project=self._project, witness=witness, spell=spell, label=key[2])
        return self._noted(self._copies[key])

    def _noted(self, entry: Named) -> Named:
        if id(entry) not in self._named:
            self._named[id(entry)] = entry, Outcome.UNCHANGED if entry.pk else Outcome.NEW
        return entry

    def describe(self, place: str, entry: Witness | Copy, **values: str) -> None:
        """Blank values say nothing, and blank fields are filled in unasked."""
        for name, value in ((name, tidy(value)) for name, value in values.items() if value):
            first, first_place = self._said.setdefault((id(entry), name), (value, place))
            if first.casefold() != value.casefold():
                raise Refusal(f"The {name} of {entry} is “{value}” here, but “{first}” in {first_place}.")
            ours = getattr(entry, name)
            if first_place != place or (entry.pk and ours.casefold() == value.casefold()):
                continue
            if entry.pk is None:
                setattr(entry, name, value)
            elif self._is_unset(entry, name) or self._report.may_overwrite(
                place, f"The {name} of {entry}", ours, value
            ):
                self._changes[entry][name] = value
                if self._named[id(entry)][1] is Outcome.UNCHANGED:
                    self._named[id(entry)] = entry, Outcome.CHANGED
            else:
                self._named[id(entry)] = entry, Outcome.KEPT

    def _is_unset(self, entry: Witness | Copy, name: str) -> bool:
        if isinstance(entry, Witness) and name == "support":  # It is the usual one until somebody describes it.
            return entry.support == catalogue.usual_support(self._project) and not (
                entry.pk in self._described or entry.necropolis or entry.dating
            )
        return not getattr(entry, name)

    def tally(self) -> None:
        for kind, (things, _) in _KINDS.items():
            for entry, outcome in self._named.values():
                # A copy is spoken of only where something tells it from its witness.
                is_plain = isinstance(entry, Copy) and not (entry.label or (id(entry), "position") in self._said)
                if type(entry) is kind and not is_plain:
                    self._report.count(things, outcome)

    def save(self, act: Act) -> None:
        for kind, (_, names) in _KINDS.items():
            new: list[Any] = [entry for entry, _ in self._named.values() if type(entry) is kind and entry.pk is None]
            if kind is Section:
                bulk.update(Section, ["order"], list(self._put_in_order(new)))
            kind.objects.bulk_create(new, bulk.BATCH)
            events = ((entry.pk, None, None, {name: getattr(entry, name) for name in names}) for entry in new)
            bulk.record(act, self._project.pk, "create", kind, events)
        for entry, values in self._changes.items():
            now: Any = type(entry).objects.get(pk=entry.pk)
            if any(getattr(now, name) != getattr(entry, name) for name in values):
                raise Refusal(f"Somebody has described {entry} meanwhile. Check the import again.")
            if isinstance(now, Witness):
                catalogue.describe_witness(
                    act, now, **{name: getattr(now, name) for name in _KINDS[Witness][1]} | values
                )
            else:
                act.change("describe", now, **values)

    def _put_in_order(self, new: list[Section]) -> Iterator[tuple[int, int]]:
        """Give new sections their places among their spells' others, and yield the new places of those."""
        added, present = defaultdict(list), defaultdict(list)
        for section in new:
            added[section.spell.pk if section.spell else None].append(section)
        for section in self._project.section_set.all() if new else ():
            present[section.spell_id].append(section)

        def key(section: Section) -> str:
            return reference_key(section.reference)

        for spell_id, sections in added.items():
            for order, section in enumerate(heapq.merge(present[spell_id], sorted(sections, key=key), key=key)):
                if section.pk and section.order != order:
                    yield section.pk, order
                section.order = order
