"""Plans a verse line by line: sets the search its slots, and has the picker choose among what it finds."""

import time
from collections.abc import Callable

import numpy as np

from engine.request import FREE_SCHEME, Refusal, VerseRequest
from engine.writing.beam import NEVER, Beam, Slot, best_varied
from engine.writing.brief import Brief
from engine.writing.free_scheme import free_places
from engine.writing.leanings import Leanings
from engine.writing.moves import offered_moves, opens_couplet
from engine.writing.palette import palette_of
from engine.writing.picker import Picker
from engine.writing.prompts import Draft, Line, Prompts
from engine.writing.scheme import places
from engine.writing.search import Search
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.arrays import Floats
from models.flow import cadence_of, load_flow
from models.pack import Pack
from models.themes import unit
from models.tokens import Move

ROOM_BESIDE_A_CUE = 5  # syllables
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
            heard = [cadence_of(words, pack.language) for words in opening]
            self._places = free_places(load_flow(request.language), heard, request.bars, self._chance)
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
        self._picker = Picker(self._writer, palette, taste, self._prompts, is_unfit)

    def write(self, deadline: float) -> list[str] | None:
        """The lines after the opening, or None at a dead end. Another call tries other words."""
        set_ups = [bar for bar, place in enumerate(self._places) if place.partner is None and bar >= len(self._opening)]
        flip = set_ups[-1] if set_ups and self._rhyme_word else None
        cues = self._cues(flip)
        leanings = Leanings.fresh(self._writer, self._palette, self._taste, self._meaning, self._keys, self._chance)
        leanings.anywhere[self._barred] = -NEVER
        drafts = [self._opened()]
        for bar in range(len(self._opening), len(self._places)):
            if time.monotonic() > deadline:
                raise Refusal("deadline")
            worn = leanings.after(drafts[0].lines[: bar if len(drafts) == 1 else -1], self._palette, self._taste)
            cue = cues.get(bar, ())
            if self._rhyme_word and bar == flip:
                cue, worn = (self._rhyme_word,), worn.ending_on(self._rhyme_word)
            drafts = self._with_moves(drafts)
            drafts = self._next(drafts, cue, worn, relaxed=False) or self._next(drafts, cue, worn, relaxed=True)
            if not drafts:
                return None
        return [self._palette.text(line) for line in drafts[0].lines[len(self._opening) :]]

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
        best, bar = drafts[0], len(drafts[0].lines)
        if self._writer.knows_moves and opens_couplet(self._places, bar):
            offered = offered_moves(best.moves, self._moves, len(self._places), self._taste.moves, self._chance)
            return [best.planning(move) for move in offered]
        place = self._places[bar]
        drafts = drafts[:2] if place.sets_up else drafts
        return [
            draft.planning(draft.moves[-1] if opens_couplet(self._places, bar - 1) else Move.NONE) for draft in drafts
        ]

    def _next(self, drafts: list[Draft], cue: Line, leanings: Leanings, relaxed: bool) -> list[Draft]:
        """The best drafts that are one line longer."""
        place, first_try = self._places[len(drafts[0].lines)], self._taste.for_a_key() if cue else self._taste
        for taste in (first_try, first_try.spread_out()):
            search = self._search(drafts, cue, leanings, relaxed)
            endings = search.endings(taste.endings, 3 if place.sets_up else 4)
            if place.sets_up and not relaxed:
                endings = self._answerable(search, endings, drafts, leanings, taste)
            found = search.finish(endings, taste)
            if bars := self._picker.shortlist(drafts, found, place, relaxed, taste.shortlist):
                return self._picker.best(drafts, bars, 1 if place.settles else taste.drafts)
        return []

    def _search(self, drafts: list[Draft], cue: Line, leanings: Leanings, relaxed: bool) -> Search:
        palette, place = self._palette, self._places[len(drafts[0].lines)]
        partner, syllables = place.partner, place.syllables or self._taste.syllables
        plans = self._prompts.plans(self._pack.backward, drafts, cue)
        leanings = leanings.setting_up() if partner is None else leanings.answering(self._taste)
        slots = [
            Slot(
                state=draft.backward,
                plans=plan,
                cue=cue,
                rhyme=None if partner is None else palette.target(draft.lines[partner], relaxed),
                before=draft.lines[-1] if draft.lines else (),
                syllables=max(syllables, palette.syllables[list(cue)].sum() + ROOM_BESIDE_A_CUE),
                head_start=draft.score,
            )
            for draft, plan in zip(drafts, plans, strict=True)
        ]
        return Search(self._writer, palette, self._taste, leanings, slots)

    def _answerable(self, search: Search, endings: Beam, drafts: list[Draft], leanings: Leanings, taste: Taste) -> Beam:
        """Choose endings in pairs: try an answer to each before its line is written, and keep those that have one."""
        bar = len(drafts[0].lines)
        wait = next(later for later, place in enumerate(self._places) if place.partner == bar) - bar
        endings = endings.rows(best_varied(search.worth(endings), endings.words[:, 0], taste.pairs, 2))
        if not len(endings.slot):
            return endings
        worths = search.worth(endings)
        sketches = [
            drafts[slot]._replace(lines=[*drafts[slot].lines, *[tuple(words)] * wait], score=worth)
            for slot, words, worth in zip(endings.slot, endings.words.tolist(), worths, strict=True)
        ]
        trial = self._search(sketches, (), leanings, relaxed=False)
        answers = trial.endings(taste.endings, 2)
        both = np.full(len(sketches), -NEVER, np.float32)
        np.maximum.at(both, answers.slot, trial.worth(answers))
        endings = endings._replace(promise=endings.promise + both - worths)
        return endings.rows(best_varied(both, endings.words[:, 0], taste.pairs // 2, 2))
