"""What a worker does for each job. These run on a lane's thread and may raise `Refusal`."""

import logging

from engine.blocklist import holds_blocked_word
from engine.bracket import draw_bracket
from engine.card import draw_card
from engine.jobs import (
    BracketJob,
    Drawn,
    Job,
    Outcome,
    Picture,
    RebuttalJob,
    Rhymed,
    RhymesJob,
    Scored,
    ScoreJob,
    Verse,
    VerseJob,
)
from engine.judge import score_verse
from engine.lookup import find_rhymes
from engine.request import Refusal
from engine.scorecard import Scorecard
from engine.verse import warm_up, write_rebuttal, write_verse
from models.language import LanguageCode
from models.script import to_script

log = logging.getLogger(__name__)


def try_each_job(language: LanguageCode) -> None:
    """One small job of each kind, which loads everything that a member would otherwise wait for."""
    lines = warm_up(language)
    perform(ScoreJob(lines=lines, card=True))
    perform(RhymesJob(phrase=lines[0]))


def perform(job: Job) -> Outcome:
    match job:
        case VerseJob():
            return Verse(lines=_write(job))
        case RebuttalJob():
            return Verse(lines=write_rebuttal(job.request, job.opponent, job.their_lines, job.blocked_words))
        case ScoreJob():
            scorecard = score_verse(job.lines, job.theme)
            return Scored(scorecard=scorecard, card=draw(scorecard, scorecard.theme) if job.card else None)
        case RhymesJob():
            return _look_up(job)
        case BracketJob():
            return Drawn(picture=draw_bracket(job))


def draw(verse: Scorecard | list[str], title: str | None) -> Picture | None:
    """A card that cannot be drawn must not cost the member the text."""
    try:
        return Picture(**dict(draw_card(verse, title)))
    except Exception:
        log.exception("A card could not be drawn")
        return None


def _write(job: VerseJob) -> list[str]:
    """One new verse, or the best so far if the judge prefers that."""
    try:
        lines = write_verse(job.request, blocked_words=job.blocked_words)
    except Refusal:
        if not job.best_so_far:
            raise
        return job.best_so_far
    if not job.best_so_far:
        return lines
    return max(job.best_so_far, lines, key=lambda verse: score_verse(verse, job.request.theme).score)


def _look_up(job: RhymesJob) -> Rhymed:
    found = find_rhymes(job.phrase, job.explicit)
    rhymes = [rhyme for rhyme in found.rhymes if not holds_blocked_word(rhyme.text, job.blocked_words)]
    if job.traditional:
        rhymes = [rhyme.model_copy(update={"text": to_script(rhyme.text, "traditional")}) for rhyme in rhymes]
    return Rhymed(found=found.model_copy(update={"rhymes": rhymes}))
