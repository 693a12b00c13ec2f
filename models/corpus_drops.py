"""Why a line of a corpus is not trained on."""

from collections import Counter
from enum import StrEnum


class Drop(StrEnum):
    MARKUP = "headings, ad-libs and other markup"
    MASKED = "a masked or unheard word, or a link"
    CREDIT = "credits and names"
    FOREIGN = "another language"
    SHORT = "too few words"
    LONG = "too long for a bar"
    REPEAT = "repeats"
    FORBIDDEN = "slurs, sexual content or self-harm"


Dropped = Counter[Drop]
