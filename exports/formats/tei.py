"""TEI EpiDoc: a document for each spell, with every witness's text, the pages' zones and the apparatus."""

from collections import defaultdict
from collections.abc import Iterable

from exports.formats import images, shapes, xml
from exports.formats.epidoc import Markup, add_gap, tree_of
from exports.formats.xml import XML_ID, XML_LANG, Element, add
from exports.grouping import Spell, by_spell, on_pages, page_label, page_name
from exports.source import Source, Text
from exports.streams import Pieces, zipped
from mdc import collation
from mdc.collation import Absence, Variation
from transcription.models import Attestation

NAMESPACE = "http://www.tei-c.org/ns/1.0"
GAPS = {Attestation.OMITTED: "omitted", Attestation.LOST: "lost", Attestation.ELSEWHERE: "ellipsis"}
METHOD = (
    "The apparatus is collated by machine from the texts in this document. It is positive: a lemma is the commonest "
    "reading, and names its witnesses. Readings are sign codes. A witness that is not named has no text here."
)


def write(source: Source) -> Pieces:
    return zipped((f"{spell.name}.xml", _Document(source, spell).written()) for spell in by_spell(source))


class _Document:
    def __init__(self, source: Source, spell: Spell) -> None:
        self.source, self.spell = source, spell
        self.root = xml.root("TEI", NAMESPACE)
        self.trees = {text.row["id"]: tree_of(text) for text in spell.texts}
        copies: dict[tuple[str, str], list[Text]] = defaultdict(list)
        for text in spell.texts:
            copies[text.row["witness"], text.row["copy"]].append(text)
        self.copies = {f"witness-{number}": texts for number, texts in enumerate(copies.values(), 1)}
        self.witness_of = {text.row["id"]: f"#{name}" for name, texts in self.copies.items() for text in texts}

    def written(self) -> bytes:
        self._add_header()
        self._add_facsimile()
        body = add(add(self.root, "text"), "body")
        for name, texts in self.copies.items():
            self._add_edition(body, name, texts)
            self._add_gloss(body, name, texts, "transliteration", type="edition", subtype="transliteration")
            self._add_gloss(body, name, texts, "translation", type="translation")
        self._add_apparatus(body)
        return xml.document(self.root, running=body.iter("ab"))

    def _add_header(self) -> None:
        header = add(self.root, "teiHeader")
        file = add(header, "fileDesc")
        add(add(file, "titleStmt"), "title", f"{self.source.title}: {self.spell.title}")
        publication = add(file, "publicationStmt")
        add(publication, "authority", self.source.title)
        add(publication, "idno", self.spell.name, type="filename")
        add(publication, "date", when=f"{self.source.at:%Y-%m-%d}")
        witnesses = add(add(file, "sourceDesc"), "listBibl", type="witnesses")
        for name, (text, *_) in self.copies.items():
            row, witness = text.row, add(witnesses, "msDesc", **{XML_ID: name})
            add(add(witness, "msIdentifier"), "idno", text.siglum or "Not yet known", type="siglum")
            support = add(add(add(add(witness, "physDesc"), "objectDesc"), "supportDesc"), "support")
            origin = add(add(witness, "history"), "origin")
            facts = (support, "objectType", "support"), (support, "locus", "position")
            for parent, tag, column in (*facts, (origin, "origPlace", "necropolis"), (origin, "origDate", "dating")):
                if row[column]:
                    add(parent, tag, row[column])
        encoding = add(header, "encodingDesc")
        add(add(encoding, "editorialDecl"), "p", METHOD)
        add(encoding, "variantEncoding", method="location-referenced", location="external")

    def _add_facsimile(self) -> None:
        pages = on_pages(self.source, self.spell.texts)
        facsimile = add(self.root, "facsimile") if pages else self.root
        for page, placed in pages:
            surface = _add_zone(facsimile, page_name(page), [0, 0, page.width, page.height], "surface")
            add(surface, "label", page_label(page))
            add(surface, "graphic", url=images.url(self.source, page))
            for _, region, glyphs in placed:
                zone = _add_zone(surface, f"region-{region.id}", region.box)
                for glyph in glyphs:
                    if glyph.box:
                        points = glyph.outline and xml.points(shapes.one_polygon(glyph.outline))
                        _add_zone(zone, f"zone-{glyph.id}", glyph.box, points=points)

    def _add_edition(self, body: Element, name: str, texts: list[Text]) -> None:
        about = {"n": texts[0].siglum, "corresp": f"#{name}", XML_LANG: self.source.language}
        edition = add(body, "div", type="edition", subtype="signs", **about)
        for text in texts:
            row, regions = text.row, " ".join(f"#region-{region.id}" for region in text.regions)
            part = _add_section(edition, text, facs=regions, **{XML_ID: f"text-{row['id']}"})
            signs = add(part, "ab")
            Markup(self.source, text).add_nodes(signs, self.trees[row["id"]])
            if row["attestation"] in GAPS and not row["mdc"]:
                add_gap(signs, GAPS[row["attestation"]])
            facts = {"status": text.status} | {
                key: row[key] for key in ("attestation", "mdc", "revision", "verified_by")
            }
            for kind, fact in facts.items():
                if fact:
                    add(part, "note", fact, type=kind)

    def _add_gloss(self, body: Element, name: str, texts: list[Text], column: str, **kind: str) -> None:
        if glossed := [text for text in texts if text.row[column]]:
            division = add(body, "div", **kind, n=texts[0].siglum, corresp=f"#{name}")
            for text in glossed:
                add(_add_section(division, text, corresp=f"#text-{text.row['id']}"), "ab", text.row[column])

    def _add_apparatus(self, body: Element) -> None:
        sections: dict[str, list[Text]] = defaultdict(list)
        for text in self.spell.texts:
            if text.row["code_text"] and text.row["witness"]:
                sections[text.row["code_text"]].append(text)
        apparatus = add(body, "div", type="apparatus")
        for reference, texts in sections.items():
            entries = add(apparatus, "listApp", n=reference)
            if len(texts) > 1:
                self._add_entries(entries, reference, texts)
            if not len(entries):
                apparatus.remove(entries)
        if not len(apparatus):
            add(apparatus, "p", "There are no variants among these texts.")

    def _add_entries(self, entries: Element, reference: str, texts: list[Text]) -> None:
        rows = [text.row for text in texts]

        def sigla(witnesses: Iterable[int]) -> str:
            return " ".join(self.witness_of[rows[index]["id"]] for index in witnesses)

        table = collation.collate(
            [
                self.trees[r["id"]] if r["attestation"] == Attestation.PRESENT else Absence(r["attestation"])
                for r in rows
            ]
        )
        if table.absent:
            entry = add(entries, "app", type="attestation", loc=reference)
            if table.rows:
                add(entry, "lem", wit=sigla(table.rows))
            for absence in dict.fromkeys(table.absent.values()):
                add(entry, "rdg", type=absence.value, wit=sigla(w for w, own in table.absent.items() if own is absence))
        segments = [segment for segment in collation.segments(table) if segment.others]
        for segment in sorted([*segments, *collation.groupings(table)], key=lambda each: each.places.start):
            kind = "grouping" if segment.others[0].kind is Variation.GROUPING else "signs"
            entry = add(entries, "app", type=kind, loc=reference, n=segment.places.start + 1)
            for tag, reading in [("lem", segment.lemma), *(("rdg", other) for other in segment.others)]:
                tokens = (table.rows[w].tokens[place] for w in reading.witnesses for place in segment.places)
                glyphs = " ".join(f"#glyph-{token.leaf.ref}" for token in tokens if token and token.leaf.ref)
                add(entry, tag, reading.mdc, type=reading.kind.value, wit=sigla(reading.witnesses), corresp=glyphs)


def _add_section(parent: Element, text: Text, **links: str) -> Element:
    return add(parent, "div", type="textpart", subtype="section", n=text.row["code_text"], **links)


def _add_zone(parent: Element, name: str, box: list[int], tag: str = "zone", **more: object) -> Element:
    return add(parent, tag, **{XML_ID: name}, **dict(zip(("ulx", "uly", "lrx", "lry"), box, strict=True)), **more)
