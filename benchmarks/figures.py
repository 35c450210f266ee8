"""A measured figure."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    @property
    def is_missed(self) -> bool:
        return (self.at_most is not None and self.value > self.at_most) or (
            self.at_least is not None and self.value < self.at_least
        )

    def of(self, subject: str) -> Self:
        return replace(self, name=f"{subject}: {self.name}")

    def __str__(self) -> str:
        bounds = {"at most": self.at_most, "at least": self.at_least}
        target = " and ".join(f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None)
        verdict = f"target {target}: {'MISSED' if self.is_missed else 'met'}" if target else ""
        return f"{self.name:76}{round(self.value, 2):>9g} {self.unit:7}{verdict}".rstrip()
