"""A sequence of signs to look for, as typed: codes, mnemonics or characters, with wildcards."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from corpus.errors import Refusal
from mdc.errors import MdCError
from mdc.sign_list import SignList
from mdc.signs import GROUPS, UnknownSign
from mdc.tree import NAME_CODE, Kind, leaves
from mdc.typed import read_typed
from study.search.outline import NAME, word_for

LONGEST_RUN = 12  # Signs that `*` may stand for.
MAX_WAYS = 700  # In which a pattern can be laid on one place of a text. It bounds the time that a search takes.

# A star that touches a sign is MdC's join, and one that stands alone is a wildcard.
_RUN = r"(?<![^\s-])\*(?![^\s-])|\.\.\.|…"
_WILDCARD = re.compile(rf"{_RUN}|[,|]|(?<![\[\\])\?(?!\])|(?<!\[)\[(?![\[&?{{\"'])")
_JOINS = r"\s:*&()<>^\#\U00013430-\U0001345F\uFE00-\uFE0F\-"
_CHARACTERS = r"\U00010000-\U0010FFFF"
_TOKEN = re.compile(
    rf"""(?P<run>{_RUN}) | (?P<symbol>[,|\[\]?]) | (?P<name>"{NAME_CODE}") | ‹(?P<quoted>[^‹›]+)› | (?P<gap>[{_JOINS}])
    | (?P<group>[A-Za-z]{{1,2}})\? | (?P<sign>[{_CHARACTERS}] | (?:(?!\.\.\.)[^{_JOINS}{_CHARACTERS},|\[\]?…])+)""",
    re.VERBOSE,
)
_ANY = r"\w++"
_BETWEEN = r"\b[^\w/]*+"  # Anything but a sign or a lacuna.


@dataclass(frozen=True)
class Step:
    """One sign out of the codes, the groups and the name; with none of those, any sign, or with `is_run` several."""

    codes: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    is_name: bool = False
    is_run: bool = False
    is_optional: bool = False

    @property
    def is_wild(self) -> bool:
        return not (self.codes or self.groups or self.is_name)

    @property
    def ways(self) -> int:
        return LONGEST_RUN + 1 if self.is_run else 1 + self.is_optional

    @property
    def regex(self) -> str:
        words = [*map(word_for, self.codes), *(rf"{group}\d\w*+" for group in self.groups), *[NAME] * self.is_name]
        times = f"{{0,{LONGEST_RUN}}}?" if self.is_run else "?" if self.is_optional else ""
        return rf"(?:(?:{'|'.join(words) or _ANY}){_BETWEEN}){times}"


@dataclass(frozen=True)
class Pattern:
    sequences: tuple[tuple[Step, ...], ...]  # Any of them.

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """For outlines. Of sequences that match at one place, the longest is taken."""
        longest_first = sorted(self.sequences, key=len, reverse=True)
        return re.compile(rf"\b(?:{'|'.join(''.join(step.regex for step in steps) for steps in longest_first)})")


def read_pattern(typed: str, signs: SignList) -> Pattern:
    try:
        plain = _plain(typed, signs)
        sequences = [plain] if plain else list(_sequences(typed, signs))
    except UnknownSign as error:
        raise Refusal(str(error)) from error
    checked = tuple(map(_checked, sequences or [[]]))
    if sum(math.prod(step.ways for step in steps) for steps in checked) > MAX_WAYS:
        raise Refusal("There are too many wildcards. Use at most two stars in a sequence, or fewer brackets.")
    return Pattern(checked)


def _plain(typed: str, signs: SignList) -> list[Step]:
    """One code, whatever it holds, or a pasted text with its marks and notes. Empty if it is neither."""
    with suppress(UnknownSign):
        return [Step((signs.canonical(typed),))]
    try:
        found = [] if _WILDCARD.search(typed) else list(leaves(read_typed(typed, signs)))
    except MdCError:
        return []
    if any(leaf.kind is Kind.LACUNA for leaf in found):
        raise Refusal("A lacuna cannot be searched for. Search for the signs on one side of it.")
    kept = (leaf for leaf in found if leaf.kind in (Kind.SIGN, Kind.NAME))
    return [Step((leaf.code,)) if leaf.kind is Kind.SIGN else Step(is_name=True) for leaf in kept]


def _sequences(typed: str, signs: SignList) -> Iterator[list[Step]]:
    steps: list[Step] = []
    opened: int | None = None
    before = ""
    for token in [*_TOKEN.finditer(typed), *_TOKEN.finditer(",")]:
        if token["gap"]:
            continue
        symbol = token["symbol"] if token["symbol"] != "?" else ""
        if (before == "|" and symbol) or (symbol == "|" and before != "sign"):
            raise Refusal("“|” goes between two signs, as in V13|V31.")
        if symbol == "[" and opened is None:
            opened = len(steps)
        elif symbol == "]" and opened == len(steps) - 1:
            steps[-1], opened = replace(steps[-1], is_optional=True), None
        elif symbol in ("[", "]") or (symbol == "," and opened is not None):
            raise Refusal("Square brackets go around one sign that may be lacking, as in [A40] or [A40|G7].")
        elif symbol == ",":
            yield from filter(None, [steps])
            steps = []
        elif not symbol:
            step = _step(token, signs)
            steps.append(_either(steps.pop(), step) if before == "|" else step)
        before = symbol or "sign"


def _step(token: re.Match[str], signs: SignList) -> Step:
    if group := token["group"]:
        spelt = [name for name in GROUPS if name.upper() == group.upper() and signs.is_egyptian]
        if not spelt:
            raise Refusal(f"“{group}” is none of Gardiner’s groups. For a sign and then any other, type “{group} ?”.")
        return Step(groups=tuple(spelt))
    if code := token["sign"] or token["quoted"]:
        return Step((signs.canonical(code),))
    return Step(is_name=bool(token["name"]), is_run=bool(token["run"]))


def _either(first: Step, second: Step) -> Step:
    if first.is_wild or second.is_wild:
        raise Refusal("“|” goes between two signs, as in V13|V31.")
    return Step(first.codes + second.codes, first.groups + second.groups, first.is_name or second.is_name)


def _checked(steps: list[Step]) -> tuple[Step, ...]:
    if all(step.is_wild or step.is_optional for step in steps):
        raise Refusal("Name at least one sign or group that must be there.")
    while steps[0].is_run:
        steps = steps[1:]
    return tuple(steps)
