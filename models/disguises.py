"""Undo the ways people respell a word to get it past a filter."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, islice, product

from models.script import to_simplified

_LOOK_ALIKES = dict(
    zip(
        "авгԁеёіїјкмнпорстухѕԛԝαβγεηικνορτυχıɡɑøłđƒ€¡妳祢",
        "abrdeeiijkmhnopctyxsqwabyenikvoptuxigaoldfei你你",
        strict=True,
    )
) | {"Ν": "n", "Η": "h", "Μ": "m", "Ζ": "z", "И": "n", "и": "n"}
_NAMED_LETTER = re.compile(r"(?:LATIN|REGIONAL INDICATOR).* (?:LETTER|CAPITAL) ([A-Z])(?: WITH .*)?$")
_INVISIBLE = frozenset({"Mn", "Me", "Cf"})
_LEET = {
    **{"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "6": "g", "7": "t", "8": "b", "9": "g"},
    **{"@": "a", "$": "s", "!": "i", "|": "il", "+": "t"},
}
_MOST_RESPELLINGS = 64


class _PlainCharacters(dict[int, str]):
    """A table for str.translate, filled in as characters are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if unicodedata.name(character, "").startswith("CJK") and character not in _LOOK_ALIKES:
            plain = to_simplified(unicodedata.normalize("NFKC", character))
        elif letter := _NAMED_LETTER.search(unicodedata.name(character, "")):
            plain = letter[1].lower()
        else:
            plain = "".join(
                _LOOK_ALIKES.get(part) or _LOOK_ALIKES.get(part.lower(), part.lower())
                for part in unicodedata.normalize("NFKD", character)
                if unicodedata.category(part) not in _INVISIBLE
            )
        self[code] = plain
        return plain


_PLAIN = _PlainCharacters()


def fold(text: str) -> str:
    """Return lower-case, simplified text without accents, invisible characters or look-alike letters."""
    return text.lower() if text.isascii() else text.translate(_PLAIN)


def respellings(word: str) -> Iterator[str]:
    """Yield what a folded word may stand for: n0 for no, and sooo for so or soo."""
    choices: list[list[str]] = []
    for character, run in groupby(word):
        length = len(list(run))
        # Ordinary words double most letters, and "rapping" must not lose one.
        stretched = length > 2 or (length == 2 and character in "aiu")
        lengths = (2, 1) if stretched else (length,)
        choices.append([letter * times for letter in _LEET.get(character, character) for times in lengths])
    return map("".join, islice(product(*choices), _MOST_RESPELLINGS))
