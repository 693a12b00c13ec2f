"""Checking a member's verse: whether it may be entered, and which of its lines they have used before."""

import re
import unicodedata
from collections.abc import Iterable

from bot.battle.rules import Terms
from bot.errors import Objection
from bot.rules import Rules
from engine.blocklist import holds_blocked_word
from engine.scorecard import checked_verse
from models.language import HAN
from models.screen import Rating, has_slur, rate
from models.script import to_simplified

MAX_BAR_LENGTH = 120

_SHORTEST_OWN_LINE = 5  # runs of three letters; anybody may say "let's go" twice
_SAME_LINE = 0.6  # the share of those runs that two lines have in common


def checked_entry(typed: str, terms: Terms, house: Rules) -> list[str]:
    lines = checked_verse(typed)
    text = "\n".join(lines)
    if len(lines) > terms.bars:
        raise Objection("battle.verse.too_many_bars", bars=terms.bars, count=len(lines))
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_BAR_LENGTH:
            raise Objection("battle.verse.bar_too_long", line=number, limit=MAX_BAR_LENGTH)
    if has_slur(text):
        raise Objection("battle.verse.slur")
    if holds_blocked_word(text, house.blocked_words):
        raise Objection("error.blocked_word")
    if not house.allows(text):
        raise Objection("battle.verse.forbidden" if rate(text) == Rating.FORBIDDEN else "battle.verse.not_clean")
    characters, words = len(re.findall(f"[{HAN}]", text)), len(re.findall("[A-Za-z]+", text))
    # Mandarin rap borrows English freely, and an English verse may drop in a Chinese word.
    if not (characters if terms.language == "zh" else words > characters):
        raise Objection(f"battle.verse.not_{terms.language}")
    return lines


def recycled_lines(lines: list[str], earlier: Iterable[str]) -> list[int]:
    """The numbers of the lines that repeat an earlier one, give or take a word, punctuation or the script."""
    known = [_runs(line) for line in earlier]
    return [
        number
        for number, runs in enumerate(map(_runs, lines), 1)
        if len(runs) >= _SHORTEST_OWN_LINE and any(len(runs & old) >= _SAME_LINE * len(runs | old) for old in known)
    ]


def _runs(line: str) -> set[str]:
    letters = "".join(filter(str.isalnum, to_simplified(unicodedata.normalize("NFKC", line).casefold())))
    return {letters[start : start + 3] for start in range(len(letters) - 2)}
