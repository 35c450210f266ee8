"""Sections in several witnesses: real Pyramid Texts sentences as copyists might vary them, and lines of JSesh files."""

from pathlib import Path
from random import Random

from benchmarks import witnesses
from mdc import jsesh, signs
from mdc.parser import parse
from mdc.tree import LACUNA_CODE, Join, Kind, Leaf, Mark, Node, Text, group, marked, sign_codes

SIGNS = 13, 17  # In a section.
# What real files seldom hold.
RARITIES = parse(
    '|[2]-$r-[[-[?-A1-//-"N"-?]-]]-$b-[&-X1-&]-[{-"sic"-X1-}]-["-D21-"]-[\'-.-G1\\R90-\']-<S-W22VARA->-'
    "#b-[[-I10&D46-]]-#e-A1:B1#12-X1^^^G43&&&X1-D36##D58-Q3:[[*X1*]]"
)


class Wordings:
    def __init__(self, data: Path, chance: Random) -> None:
        self._chance, basic = chance, set(signs.basic())
        self._sentences = [[code for code in codes if code in basic] for codes in witnesses.sentences(data)]
        self._stock = [code for sentence in self._sentences for code in sentence]
        files = sorted((data / "texts" / "jsesh").glob("*.gly"), key=lambda path: path.stat().st_size)[10:40]
        lines = (line.text[:11] for path in files for line in jsesh.read(path.read_text(errors="replace")).lines)
        self._typed = [line for line in lines if len(sign_codes(line)) > 5]

    def section(self, copies: int) -> list[Text]:
        """An empty text is a witness that lacks the section."""
        chance, luck = self._chance, self._chance.random()
        if luck < 0.02:
            return chance.choices([RARITIES, parse("A1"), ()], k=copies)
        if luck < 0.07:
            return [chance.choice(self._typed)] * copies
        original = [code for codes in chance.choices(self._sentences, k=3) for code in codes][: chance.randint(*SIGNS)]
        tradition = witnesses.tradition(original, copies, self._stock, chance)
        return [self._set([sign.code for sign in copy]) for copy in tradition]

    def _set(self, codes: list[str]) -> Text:
        """In quadrats, which mostly follow from the signs, with now and then a lacuna, red ink or a line number."""
        chance, quadrats = self._chance, list[Node]()
        for code in codes:
            if quadrats and sum(code.encode()) % 3 == 0 and chance.random() < 0.95:
                before = quadrats.pop()
                quadrats.append(group(Join.STACK if isinstance(before, Leaf) else Join.ROW, [before, Leaf(code)]))
            else:
                quadrats.append(Leaf(code))
        place, luck = chance.randrange(len(quadrats)), chance.random()
        if luck < 0.1:
            quadrats[place] = Leaf(LACUNA_CODE, Kind.LACUNA)
        elif luck < 0.2:
            quadrats[place] = marked(quadrats[place], Mark.RED)
        elif luck < 0.4:
            quadrats.insert(place, Leaf(str(chance.randrange(1, 600)), Kind.LINE_NUMBER))
        return tuple(quadrats)
