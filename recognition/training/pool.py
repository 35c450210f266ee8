"""The pages that a network trains on: the real ones, and generated ones that are renewed as it goes."""

from collections.abc import Sequence
from random import Random

from recognition.training.synthetic.press import Press, TrainingPage


class Pool:
    def __init__(self, press: Press, real: Sequence[TrainingPage], seed: int, size: int) -> None:
        self.rng = Random(seed)
        self.real = real
        self._press, self._size, self._made = press, size, 0
        self.generated: list[TrainingPage] = []

    def renew(self, count: int) -> None:
        """Add pages, in place of the oldest once the pool is full."""
        for _ in range(count):
            slot = self._made % self._size
            self.generated[slot : slot + 1] = [self._press.page(self.rng.getrandbits(48))]
            self._made += 1
