"""A passage as HTML table rows: a column for each witness, as in the edition, and the apparatus in the margin.

A spell has some ten thousand cells, which the template engine would take seconds over. Text that users can choose
(codes and sigla) is escaped where it is first made into HTML.
"""

from collections import defaultdict
from functools import cache

from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from mdc.collation import Absence, Reading, Row, Segment, Variation, groupings, segments
from mdc.collation.tokens import LOST, NAME
from mdc.tree import NAME_CODE, UNREAD_NOTE, Mark
from study.synopsis import Passage, Synopsis
from study.views.pictures import typeset_url
from transcription.models import Status

ABSENCES = {
    Absence.OMITTED: "Omitted",
    Absence.LOST: "Lost",
    Absence.ELSEWHERE: "Given elsewhere",
    Absence.PENDING: "Not yet transcribed",
}
_VERBS = {Variation.TRANSPOSITION: "transp.", Variation.GROUPING: "grouped", Variation.ADDITION: "add."}
_SHOWN_MARKS = frozenset({Mark.RED, Mark.DAMAGED, Mark.RESTORED, Mark.UNCERTAIN})
_BADGES = {value: f'<span class="status {value}" title="{label}"></span>' for value, label in Status.choices}
_EMPTY = {variation: f'<td class="{variation} none"></td>' for variation in Variation} | {
    Variation.AGREEMENT: "<td></td>"
}


class Columns:
    def __init__(self, synopsis: Synopsis) -> None:
        self._project = synopsis.project.pk
        self._labels = [escape(str(copy)) for copy in synopsis.copies]
        self._necropolises = [escape(copy.witness.necropolis) for copy in synopsis.copies]
        self._is_verified = synopsis.verified
        self._text_url, self._glyph_url = (reverse(name, args=[0]).replace("0", "{}") for name in ("text", "glyph"))
        self._absences = ABSENCES | ({Absence.PENDING: "Not yet verified"} if synopsis.verified else {})
        # A browser takes seconds over ten thousand <img>, and no time over a background that is out of sight.
        self.pictures: list[str] = []
        self._sign, self._quadrats = cache(self._drawn_sign), cache(self._drawn_quadrats)

    def heads(self, passage: Passage) -> SafeString:
        """Each siglum leads to its text, and has the text's status under it."""
        heads = []
        for index, (label, text) in enumerate(zip(self._labels, passage.texts, strict=True)):
            siglum = f'<a href="{self._text_url.format(text.pk)}">{label}</a>' if text else f"<span>{label}</span>"
            status = Status.VERIFIED if self._is_verified else text and text.status
            badge = _BADGES[status] if text and status else ""
            role = ' class="base"' if index == passage.base else ""
            place = self._necropolises[index]
            heads.append(f'<th scope="col" title="{place}"{role}>{siglum}<small>{badge}{place}</small></th>')
        return mark_safe("".join(heads))  # noqa: S308

    def rows(self, passage: Passage) -> SafeString:
        collation = passage.collation
        height = max(len(collation.lemma), 1)
        columns = [
            self._cells(collation.rows[witness], passage.trees.boxed)
            if witness in collation.rows
            else [self._absent(collation.absent[witness], height), *[""] * (height - 1)]
            for witness in range(len(self._labels))
        ]
        lines = ["".join(cells) for cells in zip(*columns, strict=True)]
        regrouped = defaultdict(list)
        for entry in groupings(collation):
            regrouped[entry.places.start].append(entry)
        html = []
        for segment in segments(collation):
            entries = [segment] * segment.is_variant + [entry for at in segment.places for entry in regrouped[at]]
            margin = f'<td class="notes" rowspan="{len(segment.places)}">{"".join(map(self._entry, entries))}</td>'
            first, *rest = lines[segment.places.start : segment.places.stop]
            html += [f'<tr class="opens">{first}{margin}</tr>', *(f"<tr>{line}</tr>" for line in rest)]
        return mark_safe("".join(html) or f'<tr>{lines[0]}<td class="notes"></td></tr>')  # noqa: S308

    def _absent(self, absence: Absence, height: int) -> str:
        return f'<td class="absent {absence}" rowspan="{height}"><span>{self._absences[absence]}</span></td>'

    def _cells(self, row: Row, boxed: set[int]) -> list[str]:
        cells, address, sign = [], self._glyph_url, self._sign
        for token, variation in zip(row.tokens, row.variations, strict=True):
            if token is None or (token.key == LOST and token.leaf.code != UNREAD_NOTE):
                cells.append(_EMPTY[variation])
                continue
            leaf, classes = token.leaf, str(variation)
            if leaf.marks or token.is_enclosed:
                classes = " ".join([classes, *sorted(leaf.marks & _SHOWN_MARKS), *["enclosed"] * token.is_enclosed])
            link = f' href="{address.format(leaf.ref)}"{" data-crop" * (leaf.ref in boxed)}' if leaf.ref else ""
            cells.append(f'<td class="{classes}"><a{link} tabindex="-1"{sign(token.key)}</a></td>')
        return cells

    def _drawn_sign(self, key: str) -> str:
        """The end of an element's opening tag, and its content. The script gives each class its picture."""
        if key in (NAME, LOST):
            return f"><b>{NAME_CODE}</b>name" if key == NAME else f"><b>{UNREAD_NOTE}</b>"
        code = key.strip("‹›")
        self.pictures.append(reverse("sign_picture", args=[self._project, code]))
        return f' class="sign s{len(self.pictures) - 1}">{escape(code)}'

    def _drawn_quadrats(self, mdc: str) -> str:
        return format_html('<img src="{0}" alt="{1}" title="{1}" loading="lazy">', typeset_url(self._project, mdc), mdc)

    def _entry(self, segment: Segment) -> str:
        """As in print: the lemma and a bracket, and then each other reading with its witnesses."""
        is_grouping = segment.others[0].kind is Variation.GROUPING
        lemma = f"{self._signs(segment.lemma, is_grouping)}<i>]</i> " if segment.lemma.signs else ""
        readings = "".join(
            f'<span class="reading {reading.kind}">{self._reading(reading, segment)} {self._sigla(reading)}</span> '
            for reading in segment.others
        )
        return f'<p class="{"regrouped" if is_grouping else "entry"}">{lemma}{readings}</p>'

    def _reading(self, reading: Reading, segment: Segment) -> str:
        if reading.signs == (LOST,):
            return "<i>lost</i>"
        if not reading.signs:
            return "<i>transp.</i>" if reading.kind is Variation.TRANSPOSITION else "<i>om.</i>"
        is_said = reading.kind in _VERBS and not (reading.kind is Variation.ADDITION and segment.lemma.signs)
        verb = f"<i>{_VERBS[reading.kind]}</i> " if is_said else ""
        return verb + self._signs(reading, reading.kind is Variation.GROUPING)

    def _signs(self, reading: Reading, is_grouping: bool) -> str:
        if is_grouping:
            return self._quadrats(reading.mdc)
        return "".join(
            '<span class="gap">[…]</span>' if key == LOST else f"<span{self._sign(key)}</span>" for key in reading.signs
        )

    def _sigla(self, reading: Reading) -> str:
        return f'<span class="sigla">{", ".join([self._labels[witness] for witness in reading.witnesses])}</span>'
