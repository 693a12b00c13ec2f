"""Ratings by openskill, for each server. They follow from the rated battles alone, so they can be worked out again."""

from collections.abc import Sequence
from itertools import groupby

from openskill.models import PlackettLuce
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle.tables import BattleRow, Rating, Seat
from bot.store.table import insert

NEWCOMER_POINTS = 1000

_MODEL = PlackettLuce()
_NEWCOMER = {"mu": _MODEL.mu, "sigma": _MODEL.sigma}


def points(rating: Rating) -> int:
    """The rating as members see it: 1000 for a newcomer, and held down by one deviation while it is uncertain."""
    return round(NEWCOMER_POINTS + 40 * ((rating.mu - rating.sigma) - (_MODEL.mu - _MODEL.sigma)))


def _play(seats: Sequence[Seat], ratings: dict[int, Rating]) -> None:
    players = [ratings[seat.user_id] for seat in seats]
    teams = [[_MODEL.rating(player.mu, player.sigma)] for player in players]
    rated = _MODEL.rate(teams, ranks=[seat.rated_place or 0 for seat in seats])
    for seat, player, [after] in zip(seats, players, rated, strict=True):
        before = points(player)
        player.mu, player.sigma = after.mu, after.sigma
        seat.rating_change = points(player) - before


async def rate_battle(session: AsyncSession, guild_id: int, seats: Sequence[Seat]) -> None:
    members = sorted(seat.user_id for seat in seats)
    newcomers = [{"guild_id": guild_id, "user_id": member, **_NEWCOMER} for member in members]
    await session.execute(insert(session, Rating).values(newcomers).on_conflict_do_nothing())
    theirs = select(Rating).where(Rating.guild_id == guild_id, Rating.user_id.in_(members))
    ratings = await session.scalars(theirs.order_by(Rating.user_id).with_for_update())
    _play(seats, {rating.user_id: rating for rating in ratings})


async def rate_again(session: AsyncSession, guild_id: int) -> None:
    """Replay the season's rated battles in the order in which they ended."""
    everyone = select(Rating).filter_by(guild_id=guild_id).order_by(Rating.user_id).with_for_update()
    stored = list(await session.scalars(everyone))
    history = await session.scalars(
        select(Seat)
        .join(BattleRow)
        .where(BattleRow.guild_id == guild_id, BattleRow.season.is_(None), Seat.rated_place.is_not(None))
        .order_by(BattleRow.ended_at, BattleRow.id, Seat.seat)
    )
    ratings: dict[int, Rating] = {}
    for _, battle in groupby(history, lambda seat: seat.battle_id):
        seats = list(battle)
        ratings |= {seat.user_id: Rating(**_NEWCOMER) for seat in seats if seat.user_id not in ratings}
        _play(seats, ratings)
    for rating in stored:
        if replayed := ratings.get(rating.user_id):
            rating.mu, rating.sigma = replayed.mu, replayed.sigma
        else:
            await session.delete(rating)
