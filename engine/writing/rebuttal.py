"""The brief for answering a member's battle verse."""

import re
from collections.abc import Callable

from engine.writing.brief import LONGEST_PHRASE, Brief, KeyWord, romanised
from engine.writing.stand_ins import stand_in
from models.language import HAN, count_syllables, is_han
from models.pack import Pack
from models.tokens import NAME, THING, Move

PICKED_UP = 2
_ROAST_HEADINGS = "battle, 嘲讽对手"  # of the house's own roasts; each pack knows its words
_ROAST_MOVES = (Move.YOU, Move.LIKE, Move.DOUBT, Move.STILL, Move.NEED, Move.DARE)  # the others drift into praise
_NAME_PARTS = re.compile(rf"[{HAN}]{{1,4}}|[^\W\d_{HAN}]+")


def rebuttal_brief(opponent: str, their_lines: list[str], pack: Pack, is_unfit: Callable[[str], bool]) -> Brief:
    """Name the opponent, throw their most telling words back, and take over one of their rhymes."""
    language, themes = pack.language, pack.themes
    lines = [words for line in their_lines if not is_unfit(line) and (words := language.tokenise(line))]

    def weight(word: str) -> float:
        return float(themes.weights[themes.ids[word]]) if word in themes.ids and not is_unfit(word) else 0.0

    def familiarity(word: str) -> int:
        return pack.vocabulary.house_counts[pack.vocabulary.ids[word]] if word in pack.vocabulary.ids else 0

    endings = [words[-1] for words in lines if weight(words[-1])]
    flipped = max(endings, key=familiarity, default=None)
    others = dict.fromkeys(word for words in lines for word in words if weight(word) and word != flipped)
    picked = sorted(others, key=lambda word: -weight(word) * (1 + (familiarity(word) > 2)))[:PICKED_UP]
    keys = [[KeyWord(word, None, stand_in(word, pack))] for word in picked]
    if name := _sayable_name(opponent, pack, is_unfit):
        keys.insert(0, [KeyWord(name.lower(), name, NAME)])
    meaning = themes.vector(language.tokenise(_ROAST_HEADINGS))
    return Brief(meaning, keys, KeyWord(flipped, None, THING) if flipped else None, moves=_ROAST_MOVES)


def _sayable_name(display_name: str, pack: Pack, is_unfit: Callable[[str], bool]) -> str:
    """The longest run of letters in it: "xX_Nova_42" is Nova."""
    name = max(_NAME_PARTS.findall(display_name), key=len, default="")
    if is_han(name) and not pack.language.tokenise(name):
        name = romanised(name)
    syllables = count_syllables(pack.language.tokenise(name), pack.language)
    fit = 0 < syllables <= LONGEST_PHRASE + 2 and not is_unfit(display_name) and not is_unfit(name)
    return name[:1].upper() + name[1:] if fit else ""
