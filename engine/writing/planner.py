"""Plans a verse line by line: asks the search for candidates, screens them, and keeps the best drafts."""

import time
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from engine.request import Refusal, VerseRequest
from engine.writing.brief import read_brief
from engine.writing.palette import Floats, palette_of
from engine.writing.scheme import places
from engine.writing.search import NEVER, Bar, Beam, Leanings, Search, Slot, best_varied
from engine.writing.taste import Taste
from engine.writing.writers import Writer
from models.lstm import Plan
from models.pack import Pack
from models.reader import Reader, Script, State
from models.rhyme import best_rhyme
from models.rhyme_beats import endings_of
from models.screen import Rating
from models.tokens import LINE_END, NAME, PAUSE, Voice


class Draft(NamedTuple):
    lines: list[list[int]]  # palette words, last first
    backward: State
    forward: State
    score: float


class Planner:
    def __init__(
        self, request: VerseRequest, pack: Pack, taste: Taste, is_unfit: Callable[[str], bool], deadline: float
    ) -> None:
        self._request, self._pack, self._taste, self._is_unfit, self._deadline = (
            request,
            pack,
            taste,
            is_unfit,
            deadline,
        )
        self._chance = np.random.default_rng(request.seed)
        self._palette = palette = palette_of(pack, request.explicit).copy()
        self._writer = Writer(pack, request.writer, palette.size)
        self._places = places(request.scheme, request.bars)
        self._opening = [
            [palette.add(text, text) for _, text in pack.vocabulary.encode(pack.language.tokenise(line))][::-1]
            for line in request.opening_lines
        ]
        if not all(palette.syllables[line].sum() for line in self._opening):
            raise Refusal("opening_without_words")
        brief = read_brief(request.theme or "", pack, is_unfit)
        self._keys = [tuple(palette.add(*word) for word in reversed(key)) for key in brief.keys]
        self._meaning = brief.meaning
        if not request.theme:
            self._meaning = pack.themes.vector([palette.words[word] for line in self._opening for word in line])

    def write(self) -> list[str] | None:
        """The lines after the opening, or None at a dead end. Another call tries other words."""
        cues, leanings = self._cues(), self._leanings()
        drafts = [self._opened()]
        for bar in range(len(self._opening), len(self._places)):
            if time.monotonic() > self._deadline:
                raise Refusal("deadline")
            worn = self._worn(leanings, drafts[0].lines[: bar if len(drafts) == 1 else -1])
            cue = cues.get(bar, ())
            drafts = self._next(drafts, cue, worn, relaxed=False) or self._next(drafts, cue, worn, relaxed=True)
            if not drafts:
                return None
        return [self._text(line) for line in drafts[0].lines[len(self._opening) :]]

    def _cues(self) -> dict[int, tuple[int, ...]]:
        """Which bar says which key: the first early, any others spread over the rest."""
        free = np.arange(len(self._opening), len(self._places))
        keys = self._keys * (1 + (len(self._keys) == 1 and len(free) >= 8 and self._chance.random() < 0.5))
        stretches = np.array_split(free, max(1, min(len(keys), len(free))))
        return {int(self._chance.choice(bars[:2])): key for bars, key in zip(stretches, keys, strict=False)}

    def _leanings(self) -> Leanings:
        palette, taste, count = self._palette, self._taste, len(self._palette.words)
        anywhere = taste.whim * self._chance.standard_normal(count, np.float32)
        anywhere[:PAUSE] = -NEVER
        # A key is said where it is cued, and so once or twice.
        anywhere[[word for key in self._keys for word in key if palette.is_content[word]]] = -2 * taste.repeat_cost
        as_ending = taste.ending_whim * self._chance.gumbel(size=count).astype(np.float32) - NEVER * ~palette.can_end
        nearness = self._pack.themes.meanings[palette.tokens] @ self._meaning
        relevance = taste.theme_reward * np.clip((nearness - 0.15) / 0.25, 0, 1) * palette.is_content
        as_opener = self._writer.openers()[palette.tokens]
        return Leanings(anywhere, as_ending, as_opener, relevance)

    def _worn(self, leanings: Leanings, lines: list[list[int]]) -> Leanings:
        """The leanings once these lines are down."""
        palette, worn = self._palette, Leanings(*(column.copy() for column in leanings))
        used = np.isin(palette.stems, palette.stems[[word for line in lines[-8:] for word in line]])
        worn.anywhere[used & palette.is_content] -= self._taste.repeat_cost
        worn.as_ending[[line[0] for line in lines]] -= 3 * self._taste.repeat_cost
        np.subtract.at(worn.as_opener, [line[-1] for line in lines[-8:]], self._taste.opener_cost)
        return worn

    def _opened(self) -> Draft:
        backward, forward = self._pack.backward, self._pack.forward
        draft = Draft([], backward.start(), forward.start(), 0.0)
        for line in self._opening:
            behind = backward.read(draft.backward, [self._script(backward, [draft.lines], line)], None).state
            ahead = forward.read(draft.forward, [self._script(forward, [draft.lines], line[::-1])], None).state
            draft = Draft([*draft.lines, line], behind, ahead, 0.0)
        return draft

    def _next(self, drafts: list[Draft], cue: tuple[int, ...], leanings: Leanings, relaxed: bool) -> list[Draft]:
        """The best drafts that are one line longer."""
        taste, place = self._taste, self._places[len(drafts[0].lines)]
        if place.partner is None:
            drafts = drafts[:2]
        search = self._search([(d.lines, d.backward, d.score) for d in drafts], cue, leanings, relaxed)
        if place.partner is None and place.family > 1:
            endings = self._answerable(search, search.endings(taste.endings, 3), drafts, leanings)
        else:
            endings = search.endings(taste.endings, 4)
        bars = search.finish(endings, taste.beam // 8)
        return self._best(drafts, self._screened(drafts, bars, relaxed), 1 if place.settles else taste.drafts)

    def _search(
        self,
        starts: list[tuple[list[list[int]], State, float]],
        cue: tuple[int, ...],
        leanings: Leanings,
        relaxed: bool,
    ) -> Search:
        """A search for the next line after each of several (lines, state, score)."""
        partner = self._places[len(starts[0][0])].partner
        plans = self._plans(self._pack.backward, [lines for lines, _, _ in starts], cue)
        syllables = max(self._taste.syllables, self._palette.syllables[list(cue)].sum() + 5)
        slots = [
            Slot(
                state=state,
                plans=plan,
                cue=cue,
                rhyme=None if partner is None else self._palette.target(lines[partner], relaxed),
                before=lines[-1] if lines else (),
                syllables=syllables,
                head_start=score,
            )
            for (lines, state, score), plan in zip(starts, plans, strict=True)
        ]
        return Search(self._writer, self._palette, self._taste, leanings, slots)

    def _answerable(self, search: Search, endings: Beam, drafts: list[Draft], leanings: Leanings) -> Beam:
        """Choose endings in pairs: try an answer to each before its line is written, and keep those that have one."""
        taste, bar = self._taste, len(drafts[0].lines)
        answer = next(later for later, place in enumerate(self._places) if place.partner == bar)
        endings = endings.rows(best_varied(search.worth(endings), endings.words[:, 0], taste.pairs, 2))
        if not len(endings.slot):
            return endings
        starts = [
            ([*drafts[slot].lines, *[words] * (answer - bar)], drafts[slot].backward, worth)
            for slot, words, worth in zip(endings.slot, endings.words.tolist(), search.worth(endings), strict=True)
        ]
        trial = self._search(starts, (), leanings, relaxed=False)
        answers = trial.endings(taste.endings, 2)
        both = np.full(len(starts), -NEVER, np.float32)
        np.maximum.at(both, answers.slot, trial.worth(answers))
        endings = endings._replace(promise=endings.promise + both - search.worth(endings))
        return endings.rows(best_varied(both, endings.words[:, 0], taste.drafts * 3 // 2, 2))

    def _screened(self, drafts: list[Draft], bars: list[Bar], relaxed: bool) -> list[Bar]:
        """The best bars that are fit to post, new, and rhyme to the rhyme model's ear."""
        language, partner = self._pack.language, self._places[len(drafts[0].lines)].partner
        kept: list[Bar] = []
        for bar in bars:
            lines = drafts[bar.slot].lines
            if sum(other.slot == bar.slot and other.words[0] == bar.words[0] for other in kept) >= 3:
                continue
            merit = bar.merit - self._taste.opener_cost * len(_pairs([bar.words]) & _pairs(lines[-8:]))
            if partner is not None:
                ours, theirs = (endings_of(self._words(line[:4]), language) for line in (bar.words, lines[partner]))
                rhyme = best_rhyme(ours, theirs)
                if not rhyme.depth and not relaxed:
                    continue
                merit += self._taste.strength_reward * rhyme.strength
            text = self._text(bar.words)
            if bar.words in lines or self._pack.fingerprints.repeats(text) or self._is_unfit(text):
                continue
            kept.append(bar._replace(merit=merit))
            if len(kept) == self._taste.shortlist:
                break
        return kept

    def _best(self, drafts: list[Draft], bars: list[Bar], count: int) -> list[Draft]:
        """Add the forward reading's opinion, and carry the best bars on as drafts."""
        if not bars:
            return []
        parents = [drafts[bar.slot] for bar in bars]
        promises = np.array([bar.promise - parent.score for bar, parent in zip(bars, parents, strict=True)])
        scores = np.array([parent.score + bar.merit - bar.nats for bar, parent in zip(bars, parents, strict=True)])
        forward, backward = State.joined([p.forward for p in parents]), State.joined([bar.state for bar in bars])
        if self._writer.is_neural:
            opinion, forward = self._second_opinion(parents, bars, forward)
            scores += opinion
        kept = best_varied(scores + promises, np.array([bar.words[0] for bar in bars]), count, 2)
        backward = backward.rows(torch.from_numpy(kept))
        if self._writer.is_neural:
            plans = self._plans(self._pack.backward, [parents[row].lines for row in kept], ())[:, 0]
            backward = backward._replace(
                memory=self._pack.backward.step(backward, plans, torch.zeros(len(kept)).long())[0]
            )
        backward.word.fill_(LINE_END)
        return [
            Draft(
                [*parents[row].lines, bars[row].words], backward.row(at), forward.row(row), scores[row] - scores.max()
            )
            for at, row in enumerate(kept.tolist())
        ]

    def _second_opinion(self, parents: list[Draft], bars: list[Bar], state: State) -> tuple[Floats, State]:
        palette, reader = self._palette, self._pack.forward
        plans = self._plans(reader, [parent.lines for parent in parents], ())[:, 0]
        lines = [bar.words[::-1] for bar in bars]
        scripts = [
            Script(palette.tokens[line].tolist(), palette.syllables[line].tolist(), plan)
            for line, plan in zip(lines, plans, strict=True)
        ]
        reading = reader.read(state, scripts, palette.size)
        credit = self._taste.syllable_credit * np.array([sum(script.syllables) for script in scripts])
        return self._taste.second_opinion * (credit - reading.nats.sum(1).numpy()), reading.state

    def _script(self, reader: Reader, before: list[list[list[int]]], line: list[int]) -> Script:
        tokens, syllables = self._palette.tokens[line].tolist(), self._palette.syllables[line].tolist()
        return Script(tokens, syllables, self._plans(reader, before, ())[0, 0])

    def _plans(self, reader: Reader, verses: list[list[list[int]]], cue: tuple[int, ...]) -> Tensor:
        """[verses, len(cue) + 1, embedding] for the line after each verse so far."""
        palette, place = self._palette, self._places[len(verses[0])]
        shape = (len(verses), len(cue) + 1)
        partners = [0 if place.partner is None else palette.tokens[lines[place.partner][0]] for lines in verses]
        cue_words = [[] if palette.tokens[word] == NAME else [palette.words[word]] for word in cue] + [[]]
        return reader.planned(Plan(
            voice=torch.tensor(Voice.HOUSE),
            rating=torch.tensor(Rating.PROFANE if self._request.explicit else Rating.CLEAN),
            role=torch.tensor(place.role),
            partner=torch.tensor(partners)[:, None].expand(shape),
            cue=torch.tensor([*palette.tokens[list(cue)], 0]).expand(shape),
            cue_meaning=torch.from_numpy(np.stack([self._pack.themes.vector(words) for words in cue_words])).expand(*shape, -1),
            theme=torch.from_numpy(self._meaning).expand(*shape, -1),
        ))  # fmt: skip

    def _words(self, line: list[int]) -> list[str]:
        return [part for word in reversed(line) for part in self._palette.words[word].split()]

    def _text(self, line: list[int]) -> str:
        return self._pack.language.join([self._palette.spellings[word] for word in reversed(line)])


def _pairs(lines: list[list[int]]) -> set[tuple[int, int]]:
    return {pair for line in lines for pair in pairwise(line)}
