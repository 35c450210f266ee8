"""Turns what JSesh and its forerunners write, beyond the Manuel de Codage that Medu reads, into that."""

import re

from mdc.tree import NAME_CODE

_PROSE = r"(?:\\.|[^+\\]|\+(?![a-z+]))*"
_TOKEN = re.compile(
    rf"""
      (?P<dropped>
          \+\+{_PROSE}                                   # A comment or a setting.
        | %(?:clear)? | \?\d+ | \{{[lL]\d+,\d+\}}        # Tabs and rules.
        | zone\{{\{{[^{{}}]*\}}\}} | quadrat(?=\()       # Frames,
        | \[\w+=[\w=, ]*\]                               # and their properties.
        | \?\??(?!\]) | (?<!\^)\^(?!\^) )                # Old switches for lacunae and omissions.
    | (?P<kept>                                          # What merely holds a character that the others look for.
          \+[a-rt-z]{_PROSE} | \+s | \|(?:\\.|[^-\\])* | !=\d+% | \[[?"&] | [?"&]\] | &&& | \^\^\^ | \#\# | \#[1-4]+
        | \\(?:\?|[^\W_]+) | (?!sic(?![^\W_]))[^\W_]+ )
    | (?P<small_text> "(?:\\.|[^"\\])*" )
    | (?P<never_closed> ".* )                            # Taken whole, so that it is scanned only once.
    | (?P<respelt> sic | && | \^\^ | \[\( | \)\] )
    | (?P<red> \$[rb]? )
    | (?P<hatched> \#[be] | (?<![\w./`)\\}}])\# )
    | (?P<overlay> \#(?![-\s!]|\Z) )                     # After a sign. At the end of a quadrat it hatches that.
    """,
    re.VERBOSE | re.DOTALL,
)
_RESPELT = {"sic": '"sic"', "&&": "**", "^^": "^^^", "[(": "[&", ")]": "&]"}
_SWITCHES = {"red": ("$b", "$r"), "hatched": ("#e", "#b")}


def plain_mdc(source: str) -> str:
    """Every line stays where it was, so that an error can name it."""
    is_on = dict.fromkeys(_SWITCHES, False)

    def plain(match: re.Match[str]) -> str:
        token, kind = match[0], match.lastgroup or ""
        if kind in _SWITCHES:
            is_on[kind] = token == _SWITCHES[kind][True] if len(token) > 1 else not is_on[kind]
            return f" {_SWITCHES[kind][is_on[kind]]} "
        match kind:
            case "dropped":
                return "+s" * token.startswith("++") + " " + "\n" * token.count("\n")
            case "small_text" if token[1:-1] != NAME_CODE:
                words = re.sub(r"(?s)\\(.)", r"\1", token[1:-1])
                return "+l" + re.sub(r"[+\\]", r"\\\g<0>", words) + "+s"
            case "respelt":
                return _RESPELT[token]
            case "overlay":
                return "##"
        return token

    return _TOKEN.sub(plain, source)
