"""The bracket alone, under seeded random results."""

import io
import random
from itertools import count

import pytest
from PIL import Image

from bot.battle.rules import Battle, Contender, Foul, Result
from bot.league.board import Board
from bot.league.bracket import MAX_PLAYERS, MIN_PLAYERS, Tournament
from engine import tasks
from tests.bot.test_battle_rules import SPAN, START, new_battle

TERMS = new_battle("duel", 1).terms


class Cup:
    """Member N has a rating of N."""

    def __init__(self, size, name="MC"):
        self.tournament, self.battles, self.numbers = Tournament(terms=TERMS, closes_at=START + SPAN), {}, count(1)
        for member in range(1, size + 1):
            self.tournament.join(member, f"{name} {member}", START)
        self.tournament.draw({member: member for member in range(size + 1)}, 0)
        self.step()

    def step(self):
        self.tournament.settle(self.battles)
        for match in self.tournament.due:
            match.battle = next(self.numbers)
            rivals = (Contender(**self.tournament.players[at].model_dump()) for at in match.players)
            battle = self.battles[match.battle] = Battle.duel(TERMS, *rivals, START)
            battle.accept(battle.contenders[1].member, START)

    @property
    def live(self):
        return [self.battles[match.battle] for match in self.tournament.matches if match.battle and not match.settled]


def end_somehow(cup, battle, dice):
    seat = dice.randrange(2)
    match dice.choice(["forfeit", "forfeit", "no_show", "nobody", "draw", "cancel", "ban"]):
        case "forfeit":
            battle.forfeit(battle.contenders[seat].member)
        case "no_show":
            battle.hand_in(battle.contenders[seat].member, "", 1, START)
            battle.tick(START + SPAN)
        case "nobody":
            battle.tick(START + SPAN)
        case "draw":
            battle.phase, battle.result = "over", Result(verdict="draw", places={0: 1, 1: 1}, votes={}, rated=False)
        case "cancel":
            battle.cancel()
        case "ban":
            member = dice.choice(cup.tournament.players).member
            cup.tournament.expel(member)
            for other in cup.live:
                if other.seat_of(member) is not None:
                    other.disqualify(other.seat_of(member))


def test_every_bracket_from_3_to_64_ends():
    for size in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        cup, dice = Cup(size), random.Random(size)
        for _ in range(4 * size):
            if cup.tournament.phase == "over":
                break
            playing = [contender.member for battle in cup.live for contender in battle.contenders]
            assert playing and len(playing) == len(set(playing))
            assert not any(cup.tournament.player(member).out for member in playing)
            end_somehow(cup, dice.choice(cup.live), dice)
            cup.step()

        final, before = cup.tournament.rounds[-1][0], cup.tournament.model_dump()
        assert cup.tournament.phase == "over" and len(cup.battles) <= 2 * (size - 1)
        assert cup.tournament.champion or all(cup.tournament.players[at].out for at in final.players)
        cup.step()
        assert cup.tournament.model_dump() == before


@pytest.mark.parametrize("size", [3, 11, 33, 64])
def test_the_best_rated_get_the_byes_and_meet_in_the_final(size):
    cup = Cup(size)
    byes = sorted(match.winner for match in cup.tournament.rounds[0] if match.settled)
    assert byes == list(range(2 * len(cup.tournament.rounds[0]) - size))

    while live := cup.live:
        for battle in live:
            battle.tick(START + SPAN)
        cup.step()

    assert len(cup.battles) == size - 1 and cup.tournament.champion.member == size
    assert [contender.member for contender in cup.battles[size - 1].contenders] == [size, size - 1]


def test_an_overruled_result_counts_until_the_next_duel_has_ended():
    cup = Cup(3)
    cup.battles[1].forfeit(1)
    cup.step()

    cup.battles[1].overrule(1)
    cup.step()
    [final] = cup.live
    assert [contender.member for contender in final.contenders] == [3, 1]

    final.forfeit(3)
    cup.step()
    cup.battles[1].overrule(2)
    cup.step()
    assert cup.tournament.champion.member == 1


def test_a_bracket_takes_3_to_64():
    assert Cup(2).tournament.called_off == "too_few"
    with pytest.raises(Foul, match="bracket_full"):
        Cup(65)


def test_a_long_name_stays_in_its_box():
    names = ("M", "超级无敌宇宙第一押韵机器 the undefeated")
    short, long = (tasks.perform(Board(1, Cup(4, name).tournament).picture()).picture.png for name in names)
    short, long = (Image.open(io.BytesIO(png)) for png in (short, long))

    beyond_the_first_column = (312, 0, *short.size)
    assert short.tobytes() != long.tobytes()
    assert short.crop(beyond_the_first_column).tobytes() == long.crop(beyond_the_first_column).tobytes()
