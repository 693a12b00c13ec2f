"""What a worker does for each job. These run on a lane's thread and may raise `Refusal`."""

import logging

from engine.blocklist import holds_blocked_word
from engine.bracket import draw_bracket
from engine.card import draw_card
from engine.jobs import (
    TRIES_A_ROUND,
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
from engine.request import Refusal, VerseRequest, refusing_bad_styles
from engine.scorecard import Scorecard
from engine.verse import write_rebuttal, write_verse
from models.language import LanguageCode
from models.mandarin import to_script

log = logging.getLogger(__name__)


def try_each_job(language: LanguageCode) -> None:
    """One small job of each kind, which loads everything that a member would otherwise wait for."""
    lines = _write(VerseJob(request=VerseRequest(language=language, theme="music", bars=2, seed=0)))
    perform(ScoreJob(lines=lines, card=True))
    perform(RhymesJob(phrase=lines[0]))


def perform(job: Job) -> Outcome:
    match job:
        case VerseJob():
            return Verse(lines=_write(job))
        case RebuttalJob():
            return Verse(lines=_write_unblocked(job))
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
    if not job.best_so_far:
        return _write_unblocked(job)
    try:
        rivals = [job.best_so_far, _write_unblocked(job)]
    except Refusal:
        return job.best_so_far
    return max(rivals, key=lambda lines: score_verse(lines, job.request.theme).score)


@refusing_bad_styles()
def _write_unblocked(job: VerseJob | RebuttalJob) -> list[str]:
    for offset in range(TRIES_A_ROUND):
        request = job.request.model_copy(update={"seed": job.request.seed + offset})
        if isinstance(job, RebuttalJob):
            lines = write_rebuttal(request, job.opponent, job.their_lines)
        else:
            lines = write_verse(request)
        if not any(holds_blocked_word(line, job.blocked_words) for line in lines):
            return lines
    raise Refusal("blocked_verse")


def _look_up(job: RhymesJob) -> Rhymed:
    found = find_rhymes(job.phrase, job.explicit)
    rhymes = [rhyme for rhyme in found.rhymes if not holds_blocked_word(rhyme.text, job.blocked_words)]
    if job.traditional:
        rhymes = [rhyme.model_copy(update={"text": to_script(rhyme.text, "traditional")}) for rhyme in rhymes]
    return Rhymed(found=found.model_copy(update={"rhymes": rhymes}))
