"""From a request to the lines of a verse."""

import time
from collections.abc import Callable
from functools import partial

import torch

from engine.request import Refusal, VerseRequest
from engine.writing.brief import Brief, read_brief
from engine.writing.flow_planner import FlowPlanner
from engine.writing.planner import Planner
from engine.writing.rebuttal import rebuttal_brief
from engine.writing.taste import TASTES
from models.language import LanguageCode
from models.mandarin import to_script
from models.pack import Pack, load_pack
from models.screen import Rating, rate, unfit_for_clean_verse

DEADLINE_SECONDS = 30.0
ATTEMPTS = 4


def _is_forbidden(text: str) -> bool:
    return rate(text) == Rating.FORBIDDEN


def _is_unclean(text: str) -> bool:
    # The clean vocabulary lacks the words that need asking for, so they can only have come from the theme.
    return unfit_for_clean_verse(text, asked_for=True)


def write_verse(request: VerseRequest, pack: Pack | None = None) -> list[str]:
    """The whole verse, the member's opening included, or a `Refusal`. A `pack` is one still in training."""
    return _write(request, partial(read_brief, request.theme or ""), pack)


def write_rebuttal(request: VerseRequest, opponent: str, their_lines: list[str]) -> list[str]:
    """An answer to a member's battle verse."""
    return _write(request, partial(rebuttal_brief, opponent, their_lines))


@torch.inference_mode()
def _write(
    request: VerseRequest, briefing: Callable[[Pack, Callable[[str], bool]], Brief], pack: Pack | None = None
) -> list[str]:
    deadline = time.monotonic() + DEADLINE_SECONDS
    pack = pack or load_pack(request.language, request.style)
    is_unfit = _is_forbidden if request.explicit else _is_unclean
    brief = briefing(pack, is_unfit)
    kind = FlowPlanner if request.writer == "flow" else Planner
    planner = kind(request, brief, pack, TASTES[request.rhyme], is_unfit)
    for _ in range(ATTEMPTS):
        if lines := planner.write(deadline):
            if request.script == "traditional":
                lines = [to_script(line, "traditional") for line in lines]
            return request.opening_lines + lines
    raise Refusal("no_verse")


def warm_up(language: LanguageCode) -> None:
    """Load everything that the first verse would wait for."""
    write_verse(VerseRequest(language=language, theme="music", bars=2, seed=0))
