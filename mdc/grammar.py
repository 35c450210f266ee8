"""Runs one of the package's grammars on a text, within limits and with errors that give the position."""

from collections.abc import Collection
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from mdc.errors import MAX_LENGTH, MAX_NESTING, MdCError
from mdc.sign_list import SignList, own_code
from mdc.signs import UnknownSign
from mdc.tree import Text


class Grammar:
    def __init__(
        self, name: str, builder: Transformer[Any, Text], opens: Collection[str], closes: Collection[str]
    ) -> None:
        """`opens` and `closes` name the terminals that nest. A SIGN or CODE token's `value` is its code."""
        rules = files("mdc").joinpath(name).read_text(encoding="utf-8")
        self._lark = Lark(rules, start="text", parser="lalr", transformer=builder)
        self._opens, self._closes = opens, closes

    def parse(self, source: str, signs: SignList) -> Text:
        if len(source) > MAX_LENGTH:
            raise MdCError(f"a text may have at most {MAX_LENGTH:,} characters.", MAX_LENGTH)
        parser = self._lark.parse_interactive(source)
        unclosed: list[int] = []
        try:
            for token in parser.iter_parse():
                if token.type in ("SIGN", "CODE"):
                    token.value = _code(token, signs)
                elif token.type in self._opens:
                    unclosed.append(token.start_pos or 0)
                elif token.type in self._closes:
                    del unclosed[-1:]
                if len(unclosed) > MAX_NESTING:
                    raise MdCError(f"groups may be nested at most {MAX_NESTING} deep.", unclosed[-1])
            text: Text = parser.feed_eof()
        except UnexpectedCharacters as error:
            raise MdCError(f"“{error.char}” has no meaning here.", error.pos_in_stream or 0) from None
        except UnexpectedToken as error:
            if error.token.type != "$END":
                raise MdCError(f"“{error.token}” cannot stand here.", error.token.start_pos or 0) from None
            if unclosed:
                raise MdCError(f"“{source[unclosed[-1]]}” is never closed.", unclosed[-1]) from None
            raise MdCError("the text ends where a sign should follow.", len(source)) from None
        return text


def _code(token: Token, signs: SignList) -> str:
    try:
        return own_code(token[1:-1]) if token.type == "CODE" else signs.canonical(str(token))
    except UnknownSign as error:
        raise MdCError(str(error), token.start_pos or 0) from None
