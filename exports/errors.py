from corpus.errors import Refusal


class NotReady(Refusal):
    """A worker has yet to make the file."""

    code, status = "not_ready", 409
