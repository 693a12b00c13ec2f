import pytest

from engine import tasks
from engine.blocklist import holds_blocked_word
from engine.jobs import OUTCOME, RhymesJob, ScoreJob, VerseJob
from engine.judge import score_verse
from engine.request import Refusal, VerseRequest
from engine.verse import write_verse

COUPLET = VerseRequest(theme="coffee", bars=2, seed=7)


@pytest.mark.parametrize(
    ("text", "blocked", "holds"),
    [
        ("Pass the ＣＡＦÉ's menu", "cafe", True),
        ("ice-cream van", "Ice Cream", True),
        ("我愛榴蓮cake", "榴莲", True),
        ("我爱榴莲cake", "cake", True),
        ("first class", "ass", False),
        ("cream ice", "ice cream", False),
    ],
)
def test_a_blocked_word_is_matched_whole_in_any_spelling(text, blocked, holds):
    assert holds_blocked_word(text, [blocked]) is holds


def test_a_verse_with_a_blocked_word_is_written_again():
    last_word = write_verse(COUPLET)[0].split()[-1]
    blocked = last_word if last_word != "coffee" else write_verse(COUPLET)[1].split()[-1]

    verse = tasks.perform(VerseJob(request=COUPLET, blocked_words=(blocked,)))

    assert len(verse.lines) == 2 and blocked not in " ".join(verse.lines).split()


def test_a_request_that_only_gives_blocked_verses_is_refused():
    request = VerseRequest(opening="I spilled my coffee", bars=2)

    with pytest.raises(Refusal, match="blocked word"):
        tasks.perform(VerseJob(request=request, blocked_words=("spilled",)))


def test_the_best_of_several_is_the_judges_favourite():
    verses = [write_verse(COUPLET.model_copy(update={"seed": seed})) for seed in (7, 8, 9)]

    best = tasks.perform(VerseJob(request=COUPLET, best_of=3))

    assert score_verse(best.lines, "coffee").score == max(score_verse(lines, "coffee").score for lines in verses)


def test_rhymes_leave_out_blocked_words():
    first, second, *_ = tasks.perform(RhymesJob(phrase="night")).found.rhymes

    assert tasks.perform(RhymesJob(phrase="night", blocked_words=(first.text,))).found.rhymes[0] == second


def test_a_card_survives_the_queue_and_a_failed_one_leaves_the_score(monkeypatch):
    job = ScoreJob(lines=["I walk the dog at night", "and read by candle light"], card=True)
    scored = tasks.perform(job)
    assert OUTCOME.validate_json(scored.model_dump_json()) == scored and scored.card.png.startswith(b"\x89PNG")

    monkeypatch.setattr(tasks, "draw_card", None)
    assert tasks.perform(job) == scored.model_copy(update={"card": None})
