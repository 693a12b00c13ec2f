"""Simplified and traditional Chinese. Light enough for the bot to import."""

import re
from functools import cache
from typing import Literal

from opencc import OpenCC

from models.language import is_han

Script = Literal["simplified", "traditional"]

# Taiwan writes the particle 着 as 著. OpenCC's tw2s knows that, but spoils text that is already simplified (么 → 幺).
_TAIWAN_ZHE = re.compile("(?<![显名土原卓巨编昭论专所])著(?![名作称述书者有])")


def to_script(text: str, script: Script) -> str:
    converted = _converted(text, script)
    return _TAIWAN_ZHE.sub("着", converted).replace("妳", "你") if script == "simplified" else converted


def to_simplified(text: str) -> str:
    """For comparing text: it changes only the characters that the simplified script lacks."""
    return _converted(text, "simplified") if is_han(text) else text


def is_traditional(text: str) -> bool:
    """Whether more of a text's characters are peculiar to the traditional script than to the simplified."""
    # The way back takes 40 MB of tables, so simplified text does not ask for it.
    peculiar = sum(map(str.__ne__, text, to_simplified(text)))
    return peculiar > 0 and peculiar > sum(map(str.__ne__, text, _converted(text, "traditional")))


def _converted(text: str, script: Script) -> str:
    return str(_converter(script).convert(text))


@cache
def _converter(script: Script) -> OpenCC:
    return OpenCC({"simplified": "t2s", "traditional": "s2tw"}[script])
