"""What is wrong with a text, and where."""

MAX_LENGTH = 1_000_000
MAX_NESTING = 20


class MdCError(ValueError):
    """`position` counts characters from 0; the message counts them from 1, as people do."""

    def __init__(self, problem: str, position: int) -> None:
        super().__init__(f"Character {position + 1}: {problem}")
        self.problem = problem
        self.position = position
