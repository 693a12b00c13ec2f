"""The rules alone, under seeded random orders of events."""

import random
from collections import Counter
from datetime import UTC, datetime, timedelta
from typing import get_args

import pytest

from bot.battle.rules import Battle, Contender, Foul, Terms, Verdict
from bot.battle.verses import recycled_lines

START = datetime(2027, 1, 4, tzinfo=UTC)
SPAN = timedelta(minutes=10)


def new_battle(format, rounds):
    terms = Terms(
        **{"format": format, "rounds": 1 if format == "open" else rounds, "bars": 8, "theme": None},
        **{"language": "en", "script": "simplified", "time_to_write": SPAN, "time_to_vote": SPAN},
    )
    one, other = Contender(member=1, name="one"), Contender(member=2, name="other")
    if format == "duel":
        return Battle.duel(terms, one, other, START)
    return Battle.against_bot(terms, one, "bot", START) if format == "bot" else Battle.open_round(terms, 1, START)


def random_event(battle, now, dice):
    member = dice.choice([1, 2, dice.randint(1, 9)])
    round = dice.choice([battle.round] * 3 + [dice.randint(1, 3)])
    seat = dice.randrange(len(battle.contenders)) if battle.contenders else None
    events = {
        ("accept", member, now): 20,
        ("decline", member, now): 1,
        ("hand_in", member, "name", round, now): 40,
        ("vote", dice.randint(1, 9), dice.randint(-1, 3), now): 40,
        ("forfeit", member): 0.5,
        ("cancel",): 0.1,
        ("void",): 0.1,
        ("call_off", "deleted"): 0.1,
        ("bot_answered", round): 10,
        ("judged", seat, round, dice.choice([None, 40, 40, 60, 80])): 30,
        ("verse_blocked", seat): 1,
        ("revealed", now): 10,
        ("tick", now): 10,
    }
    return dice.choices(list(events), list(events.values()))[0]


def snapshot(battle):
    return battle.model_dump(), dict(battle.ballots)


def leave_to_itself(battle, now):
    """No member does anything more, and the worker, the announcer and the clock do their part."""
    for _ in range(10):
        battle.bot_answered(battle.round)
        for seat in battle.standing:
            battle.judged(seat, battle.round, 50)
        battle.revealed(now)
        now += SPAN
        battle.tick(now)


def check_result(battle, accepted):
    result = battle.result
    assert result.votes == {seat: list(accepted.values()).count(seat) for seat in battle.standing}
    assert result.rated == (battle.terms.format != "bot" and sum(result.votes.values()) >= 3)
    assert (len(result.winners) > 1) == (result.verdict == "draw") and result.winners
    if result.verdict not in ("no_show", "forfeit"):
        assert all(result.votes[seat] == max(result.votes.values()) for seat in result.winners)
    if result.verdict in ("judge", "tiebreak"):
        equals = [seat for seat, votes in result.votes.items() if votes == max(result.votes.values())]
        assert result.winners == [max(equals, key=lambda seat: battle.contenders[seat].score)]


def play(format, seed):
    random.seed(seed)  # the rules shuffle an open round's entries
    dice, now, accepted = random.Random(seed), START, {}
    battle = new_battle(format, dice.randint(1, 3))
    for _ in range(dice.randint(0, 150)):
        now += dice.choice([timedelta(0)] * 20 + [SPAN / 3])
        name, *arguments = random_event(battle, now, dice)
        before, deadline, was_over = snapshot(battle), battle.deadline, battle.phase == "over"
        try:
            seat = getattr(battle, name)(*arguments)
        except Foul:
            assert snapshot(battle) == before
            continue
        assert not was_over or name == "void" or snapshot(battle) == before
        assert name not in ("accept", "hand_in", "vote") or now < deadline
        if name == "vote":
            voter = arguments[0]
            assert battle.seat_of(voter) != seat and (format == "open" or battle.seat_of(voter) is None)
            accepted[voter] = seat
        if name in ("bot_answered", "judged", "verse_blocked", "revealed", "tick"):
            once = snapshot(battle)
            getattr(battle, name)(*arguments)
            assert snapshot(battle) == once
        for cue in battle.cues[len(before[0]["cues"]) :]:
            if cue.kind == "verse":
                assert all(battle.contenders[one].rounds_written == cue.round for one in battle.standing)
        # A restart.
        battle = Battle.model_validate(battle.model_dump(mode="json") | {"ballots": battle.ballots})
    leave_to_itself(battle, now)

    assert battle.phase == "over" and (battle.result is None) != (battle.called_off is None)
    assert all(count == 1 for cue, count in Counter(battle.cues).items() if battle.called_off != "voided")
    if battle.result:
        check_result(battle, accepted)
    return battle.result.verdict if battle.result else battle.called_off


@pytest.mark.parametrize(("format", "never"), [("duel", set()), ("bot", {"no_show"}), ("open", {"no_show", "forfeit"})])
def test_any_order_of_events_keeps_the_rules_and_ends(format, never):
    endings = set()
    for seed in range(400):
        try:
            endings.add(play(format, seed))
        except AssertionError as error:
            error.add_note(f"seed {seed}")
            raise

    assert endings & set(get_args(Verdict)) == set(get_args(Verdict)) - never - {"disqualified", "overruled"}


def test_an_open_round_is_not_shown_in_the_order_of_entry():
    battle = new_battle("open", 1)
    for member in range(1, 26):
        battle.hand_in(member, "name", 1, START)
    leave_to_itself(battle, START)

    assert battle.lineup != sorted(battle.lineup) == list(range(25))


def test_recycled_lines_are_found_through_small_changes():
    earlier = ["I left my bike out in the rain", "Let's go", "背上行李去遠方看看"]
    lines = ["i LEFT my bike, out in the rain!", "I left my keys on the train", "Let's go", "背上行李，去远方看看"]

    assert recycled_lines(lines, earlier) == [1, 4]
