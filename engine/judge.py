"""Scores a verse. docs/judge.md gives the reasoning and the figures.

Each line earns credit for its craft, and keeps only as much of it as it is fluent, its own and part of the verse.
The score is the mean over all lines, so a line that earns nothing lowers it.
"""

from collections.abc import Iterable
from statistics import fmean

from engine import judge_sense, judge_sound
from engine.judge_padding import Kept, without_padding
from engine.marking import mark_verse
from engine.request import MAX_THEME, Refusal, visible_text
from engine.scorecard import MarkedVerse, PartName, Scorecard
from models.language import Language, get_language, is_han
from models.pack import Pack, load_pack
from models.rhyme_scheme import end_links, hear_bar, inner_links

WEIGHTS: dict[PartName, float] = {
    "end_rhymes": 26,
    "multis": 14,
    "internal_rhymes": 10,
    "flow": 12,
    "vocabulary": 10,
    "fluency": 16,
    "coherence": 12,
    "theme": 20,
}
_FULL_VERSE = 4  # lines; a shorter verse is scored as if the missing ones were empty
_LIFTED_CREDIT = 0.2
_STRAY_CREDIT = 0.25
_FEW_CHARACTERS = 0.25  # of the syllables


def score_verse(lines: str | Iterable[str], theme: str | None = None) -> Scorecard:
    """Raises `Refusal` for a verse that is empty or past the limits."""
    if theme and len(theme) > MAX_THEME:
        raise Refusal("theme_too_long")
    theme = visible_text(theme or "") or None
    marked = mark_verse(lines)
    language, pack = get_language(marked.language), _pack_for(marked)
    spoken = {number: line.text for number, line in enumerate(marked.lines, 1) if line.syllables}
    kept = without_padding({number: language.tokenise(text) for number, text in spoken.items()})
    lifted = [
        number
        for number, text in spoken.items()
        if pack.fingerprints.lifted(text)
        or (number in kept and kept[number].trimmed and pack.fingerprints.lifted(language.join(kept[number].words)))
    ]

    by_line = _parts_by_line(list(kept.values()), theme, language, pack)
    own = [line.freshness * (_LIFTED_CREDIT if number in lifted else 1) for number, line in kept.items()]
    total_weight = sum(WEIGHTS[name] for name in by_line)
    credit = sum(
        sum(WEIGHTS[name] * values[index] for name, values in by_line.items())
        / total_weight
        * by_line["fluency"][index]
        * own[index]
        * _belonging(by_line["end_rhymes"][index], by_line["coherence"][index])
        for index in range(len(kept))
    )

    parts = {name: fmean(values or [0]) for name, values in by_line.items()}
    parts["originality"] = sum(own) / len(spoken)
    return Scorecard(
        **dict(marked),
        score=round(100 * credit / max(len(spoken), _FULL_VERSE), 1),
        parts={name: round(100 * value) for name, value in parts.items()},
        weakest=_weakest(parts),
        lifted=lifted,
        padding=[number for number in spoken if number not in kept],
        theme=theme,
    )


def _pack_for(verse: MarkedVerse) -> Pack:
    """An English verse that drops in a Chinese word or two is still read by the English models."""
    characters = sum(is_han(character) for line in verse.lines for character in line.text)
    return load_pack("zh" if characters > _FEW_CHARACTERS * sum(verse.syllables) else "en")


def _parts_by_line(lines: list[Kept], theme: str | None, language: Language, pack: Pack) -> dict[PartName, list[float]]:
    words = [line.words for line in lines]
    bars = [hear_bar(line.phrased, language) for line in lines]
    ends = end_links(bars)
    parts: dict[PartName, list[float]] = {
        "end_rhymes": judge_sound.end_rhymes(bars, ends),
        "multis": judge_sound.multis(bars, ends),
        "internal_rhymes": judge_sound.internal_rhymes(bars, inner_links(bars, ends)),
        "flow": judge_sound.flow(bars),
        "vocabulary": judge_sense.vocabulary(words, pack),
        "fluency": judge_sense.fluency(words, pack),
        "coherence": judge_sense.coherence(words, pack),
    }
    if wanted := judge_sense.theme_words(theme or "", pack):
        parts["theme"] = judge_sense.theme(words, wanted, pack)
    return parts


def _belonging(end_rhyme: float, coherence: float) -> float:
    """A line that neither rhymes with its neighbours nor follows from them could have come from anywhere."""
    return _STRAY_CREDIT + (1 - _STRAY_CREDIT) * max(end_rhyme, coherence)


def _weakest(parts: dict[PartName, float]) -> PartName:
    """Fluency and originality scale everything else, so they come first when either is failing."""
    gates: tuple[PartName, ...] = ("originality", "fluency")
    failing = [name for name in gates if parts[name] < 0.6]
    return failing[0] if failing else max(parts, key=lambda name: WEIGHTS.get(name, 10) * (1 - parts[name]))
