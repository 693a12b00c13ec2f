"""From a request to the lines of a verse."""

import time
from collections.abc import Callable, Collection
from functools import partial

import torch

from engine.blocklist import holds_blocked_word
from engine.request import Refusal, VerseRequest, refusing_bad_styles
from engine.writing.brief import Brief, read_brief
from engine.writing.flow_planner import FlowPlanner
from engine.writing.planner import Planner
from engine.writing.rebuttal import rebuttal_brief
from engine.writing.taste import TASTES
from models.language import LanguageCode
from models.pack import Pack, load_pack
from models.screen import Rating, rate, unfit_for_clean_verse
from models.script import to_script

DEADLINE_SECONDS = 30.0
ATTEMPTS = 4


def write_verse(request: VerseRequest, pack: Pack | None = None, blocked_words: Collection[str] = ()) -> list[str]:
    """The whole verse, the member's opening included, or a `Refusal`. A `pack` is one still in training."""
    return _write(request, partial(read_brief, request.theme or ""), blocked_words, pack)


def write_rebuttal(
    request: VerseRequest, opponent: str, their_lines: list[str], blocked_words: Collection[str] = ()
) -> list[str]:
    """An answer to a member's battle verse."""
    return _write(request, partial(rebuttal_brief, opponent, their_lines), blocked_words)


def _is_unfit(explicit: bool, blocked_words: Collection[str], text: str) -> bool:
    # The clean vocabulary lacks the words that need asking for, so they can only have come from the theme.
    too_strong = rate(text) == Rating.FORBIDDEN if explicit else unfit_for_clean_verse(text, asked_for=True)
    return too_strong or holds_blocked_word(text, blocked_words)


@torch.inference_mode()
@refusing_bad_styles()
def _write(
    request: VerseRequest,
    briefing: Callable[[Pack, Callable[[str], bool]], Brief],
    blocked_words: Collection[str],
    pack: Pack | None = None,
) -> list[str]:
    if any(holds_blocked_word(line, blocked_words) for line in request.opening_lines):
        raise Refusal("blocked_verse")
    deadline = time.monotonic() + DEADLINE_SECONDS
    pack = pack or load_pack(request.language, request.style)
    is_unfit = partial(_is_unfit, request.explicit, blocked_words)
    # The screen would catch a blocked word, but a common one would then spoil every line that the search found.
    barred = [words[0] for words in map(pack.language.tokenise, blocked_words) if len(words) == 1]
    brief = briefing(pack, is_unfit)._replace(barred=barred)
    kind = FlowPlanner if request.writer == "flow" else Planner
    planner = kind(request, brief, pack, TASTES[request.rhyme], is_unfit)
    for _ in range(ATTEMPTS):
        if lines := planner.write(deadline):
            if request.script == "traditional":
                lines = [to_script(line, "traditional") for line in lines]
            return request.opening_lines + lines
    raise Refusal("blocked_verse" if blocked_words else "no_verse")


def warm_up(language: LanguageCode) -> list[str]:
    """Load everything that the first verse would wait for, by writing a couplet."""
    return write_verse(VerseRequest(language=language, theme="music", bars=2, seed=0))
