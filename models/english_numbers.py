"""Numbers as an English-speaking rapper says them."""

from __future__ import annotations

import re

from num2words import num2words

NUMBER = r"""
    [$£€]? (?: \d{1,2}:[0-5]\d(?!\d) | \d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)? | \d+(?:\.\d+)? )
    (?: % | (?:st|nd|rd|th|'?s|k|mm|m|am|pm)(?![a-z]) )?
"""

_PARTS = re.compile(r"([$£€]?)([\d,.:]+)'?(.*)")
_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_UNITS = {"%": "percent", "k": "k", "m": "million", "mm": "millimeter", "am": "a.m.", "pm": "p.m."}
_LONGEST_AMOUNT = 13  # digits; anything longer is a code, not an amount


def spell_number(written: str) -> list[str]:
    """The words of a match of NUMBER: 1998, 3rd, 90's, $5, 3:05, 10k."""
    parts = _PARTS.fullmatch(written)
    assert parts is not None
    currency, digits, suffix = parts.groups()
    if suffix in ("st", "nd", "rd", "th") and digits.isdigit() and len(digits) <= _LONGEST_AMOUNT:
        return _words(int(digits), "ordinal")
    words = _say(digits, is_amount=bool(currency) or suffix in _UNITS)
    if suffix == "s":
        words[-1] = _plural(words[-1])
    if suffix in _UNITS:
        words.append(_UNITS[suffix])
    if currency:
        words.append(_CURRENCIES[currency] + ("" if words == ["one"] else "s"))
    return words


def _say(digits: str, is_amount: bool) -> list[str]:
    if ":" in digits:
        hour, minute = digits.split(":")
        return _words(int(hour)) + (["o'clock"] if minute == "00" else _pair(minute))
    whole, _, fraction = digits.partition(".")
    if fraction:
        return [*_say(whole, is_amount=True), "point", *_one_by_one(fraction)]
    if "," in whole:
        whole, is_amount = whole.replace(",", ""), True
    if len(whole) > _LONGEST_AMOUNT or (len(whole) > 1 and whole[0] == "0"):
        return _one_by_one(whole)
    if not is_amount:
        if whole in ("911", "411"):
            return _one_by_one(whole)
        if len(whole) == 3 and whole[1:] != "00":  # 808, 360, 187
            return _words(int(whole[0])) + _pair(whole[1:])
        if len(whole) == 4:
            return _words(int(whole), "year")
    return _words(int(whole))


def _plural(word: str) -> str:
    return word[:-1] + "ies" if word.endswith("y") else word + ("es" if word.endswith("x") else "s")


def _pair(digits: str) -> list[str]:
    return _one_by_one(digits) if digits[0] == "0" else _words(int(digits))


def _one_by_one(digits: str) -> list[str]:
    return ["oh" if digit == "0" else _words(int(digit))[0] for digit in digits]


def _words(number: int, form: str = "cardinal") -> list[str]:
    return [word for word in re.findall("[a-z]+", num2words(number, to=form)) if word != "and"]
