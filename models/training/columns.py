"""Songs as the columns of numbers that `Passages` reads."""

from collections import defaultdict
from functools import cache
from pathlib import Path

import numpy as np

from models.language import Language
from models.themes import Themes
from models.tokens import MARKERS, MOST_SYLLABLES, NAME, THING, Role, Voice
from models.training.passages import LONGEST_LINE
from models.training.songs import Song
from models.vocabulary import Vocabulary, pieces


def rhyme_roles(endings: list[tuple[str, str]], voice: Voice) -> tuple[list[int], list[Role]]:
    """For each (last word, its last vowel): how many lines back its partner is, or 0, and its role."""
    answers, roles = [0] * len(endings), [Role.LOOSE] * len(endings)
    for at, (word, vowel) in enumerate(endings):
        if voice >= Voice.HOUSE:
            answers[at] = at % 2 * (voice == Voice.HOUSE or endings[at - 1][1] == vowel)
            roles[at] = Role(Role.SETS_UP + at % 2 + 2 * (at >= len(endings) - 2))
            continue
        for back in range(1, min(at, 2) + 1):
            if endings[at - back][1] == vowel and endings[at - back][0] != word:
                answers[at], roles[at] = back, Role.ANSWERS
                roles[at - back] = roles[at - back] or Role.SETS_UP
                break
    return answers, roles


def write_passages(songs: list[Song], vocabulary: Vocabulary, themes: Themes, language: Language, path: Path) -> None:
    @cache
    def read(word: str) -> list[tuple[int, int]]:
        if word in (MARKERS[NAME], MARKERS[THING]):
            return [(MARKERS.index(word), 2)]
        return [(themes.ids.get(p, THING), len(language.pronounce(p)[0])) for p in pieces(word, vocabulary.ids)]

    columns: defaultdict[str, list[object]] = defaultdict(list)
    for song in songs:
        encoded = [(line, [token for word in line.words for token in read(word)]) for line in song.lines]
        kept = [
            (line, tokens)
            for line, tokens in encoded
            if len(tokens) <= LONGEST_LINE and 3 <= sum(count for _, count in tokens) <= MOST_SYLLABLES
        ]
        last_words = [line.words[-1].strip("<>") for line, _ in kept]
        endings = [(word, "".join(s.vowel for s in language.pronounce(word)[0][-1:])) for word in last_words]
        answers, roles = rhyme_roles(endings, song.voice)
        subject = [*themes.rows(song.subject), 0, 0, 0][:3]
        for at, (line, tokens) in enumerate(kept):
            columns["words"] += [token for token, _ in tokens]
            columns["syllables"] += [count for _, count in tokens]
            row = {"length": len(tokens), "voice": song.voice, "rating": line.rating, "role": roles[at],
                   "answers": answers[at], "closes": line.closes, "opens_song": at == 0, "held_out": song.held_out,
                   "subject": subject, "grade": line.grade, "move": line.move}  # fmt: skip
            for name, value in row.items():
                columns[name].append(value)
    arrays = {name: np.array(column, np.uint16 if name in ("words", "subject") else np.uint8)
              for name, column in columns.items()}  # fmt: skip
    np.savez_compressed(
        path,
        allow_pickle=False,
        vocabulary=len(vocabulary.words),
        meanings=(themes.meanings[:] * 200).round().clip(-127, 127).astype(np.int8),
        weights=themes.weights,
        **arrays,
    )
