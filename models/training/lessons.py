"""What the teacher studies, and the subjects that it then writes on."""

import json
import lzma
import random
from pathlib import Path

import numpy as np

from models.screen import Rating, unfit_for_clean_verse
from models.themes import Themes
from models.tokens import PASSAGE_LINES, Voice
from models.training.recipe import Recipe
from models.training.songs import Song

WIDER_SUBJECTS = 5000
FREESTYLE = "-"


def write_lessons(songs: list[Song], themes: Themes, recipe: Recipe, path: Path) -> None:
    chance = random.Random(0)
    house = [song for song in songs if song.voice == Voice.HOUSE]
    verses: dict[bool, list[list[str]]] = {False: [], True: []}
    for song in house:
        verses[song.held_out].append([song.heading, *(line.text for line in song.lines)])

    lyrics = []
    for song in songs:
        if song.voice.name.lower() in recipe.teacher_reads and not song.held_out:
            lines = [line for line in song.lines if line.rating == Rating.CLEAN]
            for start in range(0, len(lines) - PASSAGE_LINES // 2, PASSAGE_LINES):
                passage = lines[start : start + PASSAGE_LINES]
                rows = themes.rows([word for line in passage for word in line.words]) or [0]
                telling = chance.choices(rows, (themes.weights[rows] ** 4 + 1e-9).tolist())[0]
                lyrics.append([f"({themes.words[telling]})", *(line.text for line in passage)])

    # Beyond the house's own subjects come the commonest words that mean something near one of them.
    own = [song.heading for song in house if "|" not in song.heading]
    nearness = (themes.meanings[:] @ np.unique([themes.vector(song.subject) for song in house], axis=0).T).max(1)
    wider = [
        word
        for word, near, weight in zip(themes.words, nearness, themes.weights, strict=True)
        if near > 0.55
        and weight > 0.3
        and len(word) > 1
        and word not in themes.names
        and not unfit_for_clean_verse(word)
    ]
    lessons = {
        "line_end": recipe.teacher_line_end,
        "lyrics": lyrics,
        "verses": verses[False],
        "held_out": verses[True],
        "subjects": own + wider[:WIDER_SUBJECTS] + [FREESTYLE] * (WIDER_SUBJECTS // 20),
    }
    path.write_bytes(lzma.compress(json.dumps(lessons, ensure_ascii=False).encode()))
