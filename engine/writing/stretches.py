"""Couplets stand alone, so a run of them is written side by side, as a pool, and the best that go together are kept."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from engine.writing.beam import Line, Task
from engine.writing.leanings import repeated_pairs
from engine.writing.moves import lateness, opens_couplet
from engine.writing.palette import Palette
from engine.writing.prompts import Draft
from engine.writing.scheme import Place
from engine.writing.taste import Taste

SIDE_BY_SIDE = 4  # couplets


def next_tasks(places: list[Place], start: int, cues: Mapping[int, Line], flip: int | None) -> list[Task]:
    """The couplets that follow from `start`, like ones as one task. Failing any, the lines until no rhyme waits."""
    alike: defaultdict[Task, list[int]] = defaultdict(list)
    for bar in range(start, start + 2 * SIDE_BY_SIDE, 2):
        if not opens_couplet(places, bar) or not places[bar + 1].settles or places[bar].family > 2:
            break
        if any(places[bar + line].syllables != places[start + line].syllables for line in (0, 1)):
            break
        alike[task_for(range(bar, bar + 2), cues, flip)].append(bar)
    if not alike:
        end = next(bar for bar in range(start, len(places)) if places[bar].settles)
        alike[task_for(range(start, end + 1), cues, flip)].append(start)
    return [task._replace(bars=tuple(bars)) for task, bars in alike.items()]


def task_for(bars: range, cues: Mapping[int, Line], flip: int | None) -> Task:
    return Task(
        tuple(cues.get(bar, ()) for bar in bars), flip - bars.start if flip is not None and flip in bars else None
    )


def assembled(verse: Draft, tasks: list[Task], pool: list[Draft], palette: Palette, taste: Taste) -> Draft:
    """The verse with the pool's best added, as far as they reach without a gap."""
    start = len(verse.lines)
    chosen: dict[int, Draft] = {}
    for task in tasks:
        own: list[Draft] = []
        while len(own) < len(task.bars) and (offers := [draft for draft in pool if draft.task == task]):
            own.append(max(offers, key=lambda draft: draft.score))
            pool = _beside(own[-1], pool, start, palette, taste)
        chosen.update(zip(task.bars, sorted(own, key=lambda draft: lateness(draft.moves[-1])), strict=False))
    while draft := chosen.get(len(verse.lines)):
        verse = draft._replace(lines=[*verse.lines, *draft.lines[start:]], moves=[*verse.moves, *draft.moves[start:]])
    return verse._replace(score=0.0)


def _beside(taken: Draft, pool: list[Draft], start: int, palette: Palette, taste: Taste) -> list[Draft]:
    """The drafts that can share a verse with the one taken, each charged for what it would repeat."""
    lines = taken.lines[start:]
    ends, openers = {palette.stems[line[0]] for line in lines}, {line[-1] for line in lines}
    content = _content(lines, palette)
    kept = []
    for draft in pool:
        own = draft.lines[start:]
        if ends.isdisjoint(palette.stems[line[0]] for line in own):
            cost = taste.repeat_cost * len(content & _content(own, palette))
            cost += taste.opener_cost * (repeated_pairs(own, lines) + sum(line[-1] in openers for line in own))
            cost += taste.same_move_cost * (draft.moves[-1] == taken.moves[-1])
            kept.append(draft._replace(score=draft.score - cost))
    return kept


def _content(lines: Sequence[Line], palette: Palette) -> set[int]:
    return {palette.stems[word] for line in lines for word in line if palette.is_content[word]}
