"""JSesh's files: a header of settings, then lines of Manuel de Codage with prose between them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from mdc import writer
from mdc.errors import MAX_LENGTH, MdCError
from mdc.geometry import Facing, Layout
from mdc.jsesh_dialect import plain_mdc
from mdc.parser import parse
from mdc.sign_list import GARDINER, SignList, own_code
from mdc.signs import UnknownSign, is_gardiner
from mdc.tree import NAME_CODE, Kind, Leaf, Node, Text, leaves, map_leaves, sign_codes

_BREAKS = ("!", "!!")
_VERSE_POINTS = ("o", "O")
_ESCAPED = re.compile(r'[\\"\[\]]')  # In small text.


class JSeshError(ValueError):
    """`line` counts the file's lines from 1, as a text editor does."""

    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"Line {line}: {problem}")
        self.problem, self.line = problem, line


@dataclass(frozen=True, slots=True)
class Line:
    """A line or column of signs, or else a `heading`: one that holds nothing but prose."""

    text: Text = ()
    heading: str = ""
    ends_page: bool = False


@dataclass(frozen=True, slots=True)
class Document:
    lines: tuple[Line, ...]
    layout: Layout = Layout.LINE
    facing: Facing = Facing.LEFT
    unlisted: tuple[str, ...] = ()  # Words that stand as signs and are in no list. They are kept as codes.


class _AnyWord(SignList):
    """JSesh takes any word for a sign, and shows the word if it has no picture."""

    def __init__(self, signs: SignList) -> None:
        super().__init__(signs.own.values(), is_egyptian=signs.is_egyptian)
        self.unlisted: list[str] = []

    def canonical(self, name: str) -> str:
        try:
            return super().canonical(name)
        except UnknownSign:
            self.unlisted += [] if name in _VERSE_POINTS else [name]
            return own_code(name)


def read(source: str, signs: SignList = GARDINER) -> Document:
    """Raises JSeshError. Blank lines, and comments that JSesh does not show, are left out."""
    if len(source) > MAX_LENGTH:
        raise JSeshError(f"a JSesh file may have at most {MAX_LENGTH:,} characters.", 1)
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff"))
    plain, words = plain_mdc(source), _AnyWord(signs)
    try:
        text = parse(plain, words)
    except MdCError as error:
        raise JSeshError(error.problem, plain.count("\n", 0, error.position) + 1) from None
    if len(words.unlisted) > len(sign_codes(text)) / 2:
        raise JSeshError(f"most of its words, such as “{words.unlisted[0]}”, are not signs of this project.", 1)
    settings = dict(re.findall(r"\+\+JSesh_?page_?(direction|orientation) (\w)", source))
    return Document(
        tuple(_lines(map_leaves(text, _as_sign))),
        Layout.COLUMN if settings.get("orientation") == "V" else Layout.LINE,
        Facing.RIGHT if settings.get("direction") == "R" else Facing.LEFT,
        tuple(dict.fromkeys(words.unlisted)),
    )


def _as_sign(leaf: Leaf) -> Leaf | None:
    """Takes back what `_spelt` did to a code that JSesh does not know."""
    if leaf.kind is not Kind.NOTE:
        return leaf
    try:
        if leaf.code.startswith("‹") and leaf.code.endswith("›"):
            return replace(leaf, code=own_code(leaf.code[1:-1]), kind=Kind.SIGN)
    except UnknownSign:
        pass
    return leaf if leaf.code.strip() else None


def _lines(text: Text) -> list[Line]:
    lines: list[Line] = []
    nodes: list[Node] = []
    for node in (*text, Leaf("!", Kind.SPACE)):
        if not (isinstance(node, Leaf) and node.kind is Kind.SPACE and node.code in _BREAKS):
            nodes.append(node)
            continue
        if all(isinstance(each, Leaf) and each.kind is Kind.NOTE for each in nodes):
            heading = " ".join(word for leaf in leaves(nodes) for word in leaf.code.split())
            lines += [Line(heading=heading)] if heading else []
        else:
            lines.append(Line(tuple(nodes)))
        if node.code == "!!" and lines:
            lines[-1] = replace(lines[-1], ends_page=True)
        nodes = []
    return lines


def write(
    lines: Iterable[Line], signs: SignList = GARDINER, *, layout: Layout = Layout.LINE, facing: Facing = Facing.LEFT
) -> Iterator[str]:
    """The file piece by piece, to be saved as UTF-8."""
    yield "++JSesh_Info 1.0 +s\n"
    yield f"++JSesh_page_direction {'RIGHT_TO_LEFT' if facing is Facing.RIGHT else 'LEFT_TO_RIGHT'} +s\n"
    yield f"++JSesh_page_orientation {'VERTICAL' if layout is Layout.COLUMN else 'HORIZONTAL'} +s\n"
    for line in lines:
        heading = line.heading and "+b" + re.sub(r"[+\\]", r"\\\g<0>", " ".join(line.heading.split())) + "+s"
        text = writer.write(map_leaves(line.text, lambda leaf: _spelt(leaf, signs)))
        yield "-".join(filter(None, [heading, text, "!!" if line.ends_page else "!"])) + "\n"


def _spelt(leaf: Leaf, signs: SignList) -> Leaf:
    """As JSesh wants it. A code that it would not know, or would take for a hieroglyph, is small text."""
    if leaf.kind is Kind.SIGN:
        is_known = signs.is_egyptian and (is_gardiner(leaf.code) or re.fullmatch(r"[oO]|PF\d", leaf.code))
        words = leaf.code if is_known else _small_text(f"‹{leaf.code}›")
    elif leaf.kind is Kind.NOTE and leaf.code != NAME_CODE:
        words = _small_text(leaf.code)
    elif leaf.kind is Kind.LINE_NUMBER and _ESCAPED.search(leaf.code):
        words = _small_text(leaf.code) + writer.LINE_MODIFIER
    else:
        return leaf
    return replace(leaf, kind=Kind.SPACE, code=words)  # Whose code the writer puts down as it stands.


def _small_text(words: str) -> str:
    return '"' + _ESCAPED.sub(r"\\\g<0>", words) + '"'
