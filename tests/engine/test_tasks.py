import asyncio
from datetime import timedelta

import pytest

from engine import tasks
from engine.blocklist import holds_blocked_word
from engine.jobs import OUTCOME, RebuttalJob, RhymesJob, ScoreJob, VerseJob
from engine.judge import score_verse
from engine.queue import open_queue
from engine.request import Refusal, VerseRequest
from engine.settings import Settings
from engine.verse import write_verse
from engine.worker import run_worker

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


@pytest.mark.parametrize(("theme", "common"), [("coffee", ("and",)), ("咖啡", ("了",))])
def test_a_verse_keeps_clear_of_blocked_words_even_common_ones(theme, common):
    request = VerseRequest(theme=theme, bars=4, seed=7)
    blocked = (*common, write_verse(request)[1].split()[-1], theme)

    verse = tasks.perform(VerseJob(request=request, blocked_words=blocked))

    assert len(verse.lines) == 4 and not holds_blocked_word(" / ".join(verse.lines), blocked)


def test_a_rebuttal_does_not_throw_a_blocked_word_back():
    job = RebuttalJob(request=COUPLET, opponent="Nova", their_lines=["I brought a hammer"])
    assert holds_blocked_word(" ".join(tasks.perform(job).lines), ["hammer"])

    answer = tasks.perform(job.model_copy(update={"blocked_words": ("hammer", "nova")}))

    assert not holds_blocked_word(" ".join(answer.lines), ["hammer", "nova"])


def test_a_request_that_only_gives_blocked_verses_is_refused():
    request = VerseRequest(opening="I spilled my coffee", bars=2)

    with pytest.raises(Refusal, match="blocked word"):
        tasks.perform(VerseJob(request=request, blocked_words=("spilled",)))


async def test_the_best_of_several_is_the_judges_favourite_and_lets_a_member_go_in_between():
    settings, outcomes = Settings(), asyncio.Queue()
    async with open_queue(settings) as queue, asyncio.TaskGroup() as duties:
        await queue.submit("expired", VerseJob(request=COUPLET), timedelta(0))
        await queue.submit("daily", VerseJob(request=COUPLET, best_of=3), timedelta(minutes=5))
        await queue.submit("member", VerseJob(request=COUPLET), timedelta(minutes=5))
        worker = duties.create_task(run_worker(settings, queue, warm_up=False))
        receiver = duties.create_task(queue.receive(lambda *delivery: outcomes.put(delivery)))
        delivered = dict([await outcomes.get(), await outcomes.get()])
        worker.cancel()
        receiver.cancel()

    verses = [write_verse(COUPLET.model_copy(update={"seed": 7 + turn})) for turn in range(3)]
    assert list(delivered) == ["member", "daily"]
    assert delivered["daily"].lines == max(verses, key=lambda lines: score_verse(lines, "coffee").score)


def test_rhymes_leave_out_blocked_words():
    first, second, *_ = tasks.perform(RhymesJob(phrase="night")).found.rhymes

    assert tasks.perform(RhymesJob(phrase="night", blocked_words=(first.text,))).found.rhymes[0] == second


def test_a_card_survives_the_queue_and_a_failed_one_leaves_the_score(monkeypatch):
    job = ScoreJob(lines=["I walk the dog at night", "and read by candle light"], card=True)
    scored = tasks.perform(job)
    assert OUTCOME.validate_json(scored.model_dump_json()) == scored and scored.card.png.startswith(b"\x89PNG")

    monkeypatch.setattr(tasks, "draw_card", None)
    assert tasks.perform(job) == scored.model_copy(update={"card": None})
