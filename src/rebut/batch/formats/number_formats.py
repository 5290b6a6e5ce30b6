"""A number as its Excel format shows it (ECMA-376, 18.8.31): 0.5 under `0%` is "50%"."""

from __future__ import annotations

import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal

_TOKEN = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|General|[0#?.,]*[0#?][0#?.,]*|.', re.I | re.S)
_DIGITS = re.compile(r"[0#?.,]{2,}|[0#?]|General", re.I)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_TESTS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)  # room for any float


def shown(value: float, code: str) -> str | float:
    """The number itself if the format adds nothing, or is a fraction, an exponent or a phone number."""
    if code.lower() in ("general", "@", ""):
        return value
    tokens, signed = _section(value, code)
    places = [token for token in tokens if _DIGITS.fullmatch(token)]
    if len(places) > 1 or "@" in tokens:
        return value
    number = Decimal(f"{abs(value):.15g}").scaleb(2 * tokens.count("%"))
    text = "".join(_digits(number, token) if token in places else _literal(token) for token in tokens)
    return "-" * (signed and value < 0) + text.strip()


def _section(value: float, code: str) -> tuple[list[str], bool]:
    """The part of "positive;negative;zero" that applies, and whether it needs a minus sign."""
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    conditions = [next(filter(None, map(_CONDITION.fullmatch, each)), None) for each in sections]
    if any(conditions):
        holding = (
            each
            for each, test in zip(sections, conditions, strict=True)
            if not test or _TESTS[test[1]](value, float(test[2]))
        )
        tokens = next(holding, ["General"])
        return tokens, not {"-", "\\-", "(", "\\("}.intersection(tokens)
    at = 1 if value < 0 else 2 if value == 0 else 0
    return (sections[at], False) if at < len(sections) else (sections[0], True)


def _digits(number: Decimal, pattern: str) -> str:
    if pattern.lower() == "general":
        return f"{number.normalize():f}"
    thousands = len(pattern) - len(pattern.rstrip(","))
    whole, _, fraction = pattern.rstrip(",").partition(".")
    rounded = _EXACT.quantize(number.scaleb(-3 * thousands), Decimal(1).scaleb(-len(fraction)))
    left, _, right = format(rounded, ",f" if "," in whole else "f").partition(".")
    left = left.lstrip("0").zfill(whole.count("0"))
    right = right.rstrip("0").ljust(fraction.count("0"), "0")
    return f"{left}.{right}" if right else left


def _literal(token: str) -> str:
    """Brackets hold a colour or a condition, except for a currency such as [$€-407]. `_` and `*` pad."""
    if token.startswith("[$"):
        return token[2:-1].partition("-")[0]
    if token[0] in "[_*":
        return ""
    return token[1:-1] if token[0] == '"' else token[-1]
