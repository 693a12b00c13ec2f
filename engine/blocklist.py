"""A server's own blocked words."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

from models.language import HAN
from models.script import to_simplified

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")


@lru_cache(maxsize=1024)
def _spelled_out(text: str) -> str:
    """The words of a text, and its Chinese characters one by one, with a space on either side of each."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    bare = "".join(char for char in letters if unicodedata.category(char) not in ("Mn", "Cf"))
    return "".join(f" {word}" for word in _WORD.findall(to_simplified(bare))) + " "


def can_block(phrase: str) -> bool:
    return not _spelled_out(phrase).isspace()


def holds_blocked_word(text: str, blocked: Collection[str]) -> bool:
    """Whether the text has one of the words or phrases whole, in any case, width or Chinese script."""
    if not blocked:
        return False
    words = _spelled_out(text)
    return any(_spelled_out(phrase) in words for phrase in blocked)
