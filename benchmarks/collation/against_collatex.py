"""Both programs align the same signs. Each alignment is scored against a truth that neither of them sees."""

import time
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import combinations
from pathlib import Path
from random import Random

import collatex
from rapidfuzz.distance import LCSseq

from benchmarks import witnesses
from benchmarks.figures import Figure
from benchmarks.witnesses import Sign, Witness
from mdc.collation import collate
from mdc.tree import Leaf

TRADITIONS, COPIES, ROUNDS = 40, 20, 3
Passage = list[list[Sign]]
Table = list[list[int | None]]  # For each witness and place, the index of its sign there.
Tally = tuple[int, int, int]  # Pairs of signs: rightly aligned, aligned, and to be aligned.


def _medu(passage: Passage) -> tuple[Table, float]:
    texts = [tuple(Leaf(sign.code, ref=index) for index, sign in enumerate(signs)) for signs in passage]
    started = time.process_time()
    collation = collate(texts)
    seconds = time.process_time() - started
    return [[token and token.leaf.ref for token in row.tokens] for row in collation.rows.values()], seconds


def _collatex(passage: Passage) -> tuple[Table, float]:
    tokens = [[{"t": sign.code, "index": index} for index, sign in enumerate(signs)] for signs in passage]
    given = {"witnesses": [{"id": str(index), "tokens": own} for index, own in enumerate(tokens)]}
    started = time.process_time()
    table = collatex.collate(given, segmentation=False)
    seconds = time.process_time() - started
    return [[cell[0].token_data["index"] if cell else None for cell in row.cells] for row in table.rows], seconds


def _pairs(table: Table, first: int, second: int) -> list[tuple[int, int]]:
    return [(a, b) for a, b in zip(table[first], table[second], strict=True) if a is not None and b is not None]


def _by_words(section: list[Witness], table: Table) -> Iterator[Tally]:
    """Two words are the same if the treebank's editors transliterate them alike, in the same order.

    A pair of like signs is right if it joins such words, and wrong if it joins one of them to any other word.
    """
    for (i, first), (j, second) in combinations(enumerate(section), 2):
        blocks = SequenceMatcher(None, first.words, second.words, autojunk=False).get_matching_blocks()
        same = {a + n: b + n for a, b, size in blocks for n in range(size)}
        signs = [(first.signs[a], second.signs[b]) for a, b in _pairs(table, i, j)]
        judged = [(a, b) for a, b in signs if a.code == b.code and (a.origin in same or b.origin in same.values())]
        possible = sum(LCSseq.similarity(_word(first, a), _word(second, b)) for a, b in same.items())
        yield sum(same.get(a.origin) == b.origin for a, b in judged), len(judged), possible


def _word(witness: Witness, index: int) -> list[str]:
    return [sign.code for sign in witness.signs if sign.origin == index]


def _by_descent(passage: Passage, table: Table) -> Iterator[Tally]:
    """A pair is right if both signs descend from one, whether or not a copyist has changed it."""
    for (i, first), (j, second) in combinations(enumerate(passage), 2):
        pairs = _pairs(table, i, j)
        shared = {sign.origin for sign in first} & {sign.origin for sign in second}
        yield sum(first[a].origin == second[b].origin for a, b in pairs), len(pairs), len(shared)


def _compared(
    name: str, passages: list[Passage], score: Callable[[int, Table], Iterator[Tally]], rounds: int
) -> Iterator[Figure]:
    scores, seconds = {}, {}
    for program in (_collatex, _medu):
        runs = [[program(passage) for passage in passages] for _ in range(rounds)]
        tallies = [tally for index, (table, _) in enumerate(runs[0]) for tally in score(index, table)]
        right, aligned, possible = map(sum, zip(*tallies, strict=True))
        scores[program], seconds[program] = (
            200 * right / (aligned + possible),
            min(sum(s for _, s in run) for run in runs),
        )
    yield Figure(f"{name}: pairs of signs to align", possible)
    yield Figure(f"{name}: CollateX's F1", scores[_collatex], "%")
    yield Figure(f"{name}: Medu's F1", scores[_medu], "%", at_least=scores[_collatex])
    yield Figure(f"{name}: CollateX's time", seconds[_collatex] * 1000, "ms CPU")
    yield Figure(f"{name}: Medu's time", seconds[_medu] * 1000, "ms CPU")
    yield Figure(f"{name}: Medu is faster by", seconds[_collatex] / seconds[_medu], "times", at_least=10)


def measure(data: Path) -> Iterator[Figure]:
    sections = list(witnesses.parallel_sections(data))
    real = [[witness.signs for witness in section] for section in sections]
    yield from _compared(
        f"{len(real)} Pyramid Texts sections", real, lambda n, table: _by_words(sections[n], table), ROUNDS
    )

    chance, sentences = Random(0), witnesses.sentences(data)
    stock = [code for sentence in sentences for code in sentence]
    made = [witnesses.tradition(original, COPIES, stock, chance) for original in chance.sample(sentences, TRADITIONS)]
    yield from _compared(
        f"{TRADITIONS} sentences in {COPIES} generated copies", made, lambda n, table: _by_descent(made[n], table), 1
    )
