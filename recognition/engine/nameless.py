"""A model that tells which signs are alike, and names none. Exemplars do the naming."""

import hashlib
from functools import cached_property

import numpy as np

from mdc.tree import UNREAD_NOTE
from recognition.engine.model import Model, SignTable


def blank_table(size: int) -> SignTable:
    return SignTable.without_priors([UNREAD_NOTE], np.zeros((1, size), np.float32))


class Nameless(Model):
    """A shipped embedder, used on a script that is not the one in its table."""

    def exists(self) -> bool:
        return True

    @cached_property
    def table(self) -> SignTable:
        return blank_table(self.embedder.output_size)

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(f"nameless {Model(self.folder).version}".encode()).hexdigest()[:12]
