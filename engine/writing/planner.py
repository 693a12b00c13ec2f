"""Plans a verse: where its keys go, which moves it tries, and which lines are written together."""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from engine.request import FREE_SCHEME, Refusal, VerseRequest
from engine.writing.beam import NEVER, Line, Task
from engine.writing.brief import Brief
from engine.writing.drafter import Drafter
from engine.writing.free_scheme import free_places
from engine.writing.heard import Heard
from engine.writing.leanings import Leanings
from engine.writing.moves import offered_moves, opens_couplet
from engine.writing.palette import palette_of
from engine.writing.picker import Picker
from engine.writing.prompts import Draft, Prompts
from engine.writing.scheme import places
from engine.writing.stretches import assembled, next_tasks
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.arrays import Floats
from models.flow import cadence_of, load_flow
from models.pack import Pack
from models.themes import unit
from models.tokens import Move

LONG_VERSE = 12  # bars; a longer one names its subject twice
NEIGHBOURS = 40


class Planner:
    def __init__(
        self, request: VerseRequest, brief: Brief, pack: Pack, taste: Taste, is_unfit: Callable[[str], bool]
    ) -> None:
        self._pack, self._taste = pack, taste
        self._chance = np.random.default_rng(request.seed)
        self._palette = palette = palette_of(pack, request.explicit).copy()
        self._writer = Writer(pack, request.writer, palette.size)
        opening = [pack.language.tokenise(line) for line in request.opening_lines]
        self._opening = [
            tuple(palette.add(text) for _, text in reversed(pack.vocabulary.encode(words))) for words in opening
        ]
        if not all(palette.syllables[list(line)].sum() for line in self._opening):
            raise Refusal("opening_without_words")
        if request.scheme == FREE_SCHEME:
            cadences = [cadence_of(words, pack.language) for words in opening]
            self._places = free_places(load_flow(request.language), cadences, request.bars, self._chance)
        else:
            self._places = places(request.scheme, request.bars)
        self._meaning, self._moves = brief.meaning, brief.moves
        self._keys = [tuple(palette.add(*word) for word in reversed(key)) for key in brief.keys]
        self._barred = [
            token for word in brief.barred if (token := pack.vocabulary.ids.get(word, palette.size)) < palette.size
        ]
        self._rhyme_word = palette.add(*brief.rhyme_word) if brief.rhyme_word else None
        if not self._meaning.any():
            self._meaning = pack.themes.vector([word for words in opening for word in words])
        self._meaning = self._drifted(self._meaning)
        self._prompts = Prompts(palette, pack.themes, self._places, taste.focus * self._meaning, request.explicit)
        self._heard = heard = Heard(request.heard, pack)
        self._picker = Picker(self._writer, palette, taste, self._prompts, is_unfit, heard)
        self._drafter = Drafter(self._writer, palette, taste, self._places, self._prompts, self._picker)

    def write(self, deadline: float) -> list[str] | None:
        """The lines after the opening, or None at a dead end. Another call tries other words."""
        set_ups = [bar for bar, place in enumerate(self._places) if place.partner is None and bar >= len(self._opening)]
        flip = set_ups[-1] if set_ups and self._rhyme_word else None
        cues = self._cues(flip)
        leanings = Leanings.fresh(
            self._writer, self._palette, self._taste, self._meaning, self._keys, self._heard, self._chance
        )
        leanings.anywhere[self._barred] = -NEVER
        if self._rhyme_word and flip is not None:
            cues[flip] = (self._rhyme_word,)
            leanings.anywhere[self._rhyme_word], leanings.as_ending[self._rhyme_word] = -NEVER, 0
        verse = self._opened()
        while (start := len(verse.lines)) < len(self._places):
            tasks = self._tasks(start, cues, flip)
            drafts = [verse._replace(task=task) for task in tasks]
            for line in range(len(tasks[0].cues)):
                if time.monotonic() > deadline:
                    raise Refusal("deadline")
                worn = leanings.after(drafts[0].lines[: max(start, start + line - 1)], self._palette, self._taste)
                drafts = self._with_moves(drafts)
                drafts = self._next(drafts, worn, line)
                if not drafts:
                    return None
            verse = assembled(verse, tasks, drafts, self._palette, self._taste)
        return [self._palette.text(line) for line in verse.lines[len(self._opening) :]]

    def _tasks(self, start: int, cues: dict[int, Line], flip: int | None) -> list[Task]:
        return next_tasks(self._places, start, cues, flip)

    def _drifted(self, meaning: Floats) -> Floats:
        """Each seed takes its own angle on a theme. That varies verses with less harm to sense than noise does."""
        themes, size = self._pack.themes, self._palette.size
        nearness = themes.nearness(meaning, size) * self._palette.is_content[:size]
        neighbour = self._chance.choice(np.argsort(-nearness)[:NEIGHBOURS])
        return unit(meaning + self._taste.drift * themes.meanings[neighbour]) if meaning.any() else meaning

    def _cues(self, taken: int | None) -> dict[int, Line]:
        """Which bar says which key: the first early, and any others at the start of a later stretch."""
        free = np.array([bar for bar in range(len(self._opening), len(self._places)) if bar != taken], np.int64)
        keys = self._keys * 2 if len(self._keys) == 1 and len(free) > LONG_VERSE else self._keys
        stretches = np.array_split(free, max(1, min(len(keys), len(free))))
        # A line that has no rhyme to meet has more ways to work a key in.
        bars = [
            next((bar for bar in bars if self._places[bar].partner is None), bars[0]) for bars in stretches if len(bars)
        ]
        return dict(zip(bars, keys, strict=False))

    def _opened(self) -> Draft:
        backward, forward, scripts = self._pack.backward, self._pack.forward, self._prompts.scripts
        draft = Draft([], [], backward.start(), forward.start(), 0.0)
        for line in self._opening:
            draft = draft.planning(Move.NONE)
            behind = backward.read(draft.backward, scripts(backward, [draft], [line]), None).state
            ahead = forward.read(draft.forward, scripts(forward, [draft], [line[::-1]]), None).state
            draft = Draft([*draft.lines, line], draft.moves, behind, ahead, 0.0)
        return draft

    def _with_moves(self, drafts: list[Draft]) -> list[Draft]:
        """A couplet tries a few moves side by side. Other lines make none."""
        bar, places = len(drafts[0].lines), self._places
        if not (self._writer.knows_moves and opens_couplet(places, bar)):
            return [
                draft.planning(draft.moves[-1] if opens_couplet(places, bar - 1) else Move.NONE) for draft in drafts
            ]
        best_of_each = {draft.task: draft for draft in reversed(drafts)}
        offer = partial(offered_moves, bars=len(places), spare=self._taste.effort.moves, chance=self._chance)
        return [
            draft.planning(move)
            for task, draft in reversed(best_of_each.items())
            for move in offer(draft.moves, self._moves, task.bars)
        ]

    def _next(self, drafts: list[Draft], leanings: Leanings, line: int) -> list[Draft]:
        return self._drafter.longer(drafts, leanings, line)
