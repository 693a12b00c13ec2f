"""Loading and saving a battle. What follows from a move (jobs, ratings, the timer) is in the move's transaction."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from discord.utils import utcnow
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle.ratings import rate_again, rate_battle
from bot.battle.rules import Battle, Foul, Result
from bot.battle.tables import Ballot, BattleRow, Entry, Outcome, Seat
from bot.client import Sixteen
from bot.dispatcher import cancel_timer, set_timer
from bot.orders import Order
from engine.jobs import Job, RebuttalJob, ScoreJob
from engine.request import VerseRequest

TIMER, TOURNAMENT_TIMER = "battle.advance", "tournament.advance"
SCORE_ORDER, REBUTTAL_ORDER = "battle.score", "battle.rebuttal"

_SHORTEST_REBUTTAL = 4


@dataclass
class Bout:
    """A battle in a transaction."""

    session: AsyncSession
    row: BattleRow
    battle: Battle
    orders: list[Order] = field(default_factory=list)

    @property
    def has_news(self) -> bool:
        """Whether Discord is behind."""
        row, battle = self.row, self.battle
        return row.revision_shown != row.revision or row.cues_posted < len(battle.cues) or battle.phase == "revealing"

    async def entry(self, seat: int, round: int) -> Entry | None:
        return await self.session.get(Entry, (self.row.id, seat, round))


async def read(session: AsyncSession, battle_id: int, guild_id: int | None = None, *, shared: bool = True) -> Bout:
    """The battle without its ballots, held against change. An id that a member gave must come with their server's."""
    row = await session.get(BattleRow, battle_id, with_for_update={"read": shared})
    if row is None or guild_id not in (None, row.guild_id):
        raise Foul("unknown")
    return Bout(session, row, Battle.model_validate(row.state))


async def load(session: AsyncSession, battle_id: int, guild_id: int | None = None) -> Bout:
    """The whole battle, to be changed and saved."""
    bout = await read(session, battle_id, guild_id, shared=False)
    if bout.battle.phase == "voting":
        ballots = select(Ballot.voter_id, Ballot.seat).filter_by(battle_id=battle_id, struck=False)
        bout.battle.ballots = dict((await session.execute(ballots)).all())
    return bout


@asynccontextmanager
async def changing(
    bot: Sixteen, battle_id: int, guild_id: int | None = None, *, announcing: bool = False
) -> AsyncIterator[Bout]:
    async with bot.store.begin() as session:
        bout = await load(session, battle_id, guild_id)
        yield bout
        await save(bot, bout, announcing=announcing)
    for order in bout.orders:
        await bot.orders.send(order)


async def create(
    session: AsyncSession,
    battle: Battle,
    guild_id: int,
    channel_id: int,
    wants_thread: bool,
    tournament_id: int | None = None,
) -> int:
    row = BattleRow(
        guild_id=guild_id,
        host_id=battle.host,
        state=battle.model_dump(mode="json"),
        began_at=utcnow(),
        tournament_id=tournament_id,
        channel_id=channel_id,
        wants_thread=wants_thread,
        revision=1,
        revision_shown=0,
        cues_posted=0,
    )
    session.add(row)
    await session.flush()
    bout = Bout(session, row, battle)
    await _copy_seats(bout)
    await _set_timer(bout)
    return row.id


async def save(bot: Sixteen, bout: Bout, *, announcing: bool = False, rating_again: bool = True) -> None:
    """Whoever changes many results turns `rating_again` off, and calls `rate_again` once."""
    row, battle = bout.row, bout.battle
    if (state := battle.model_dump(mode="json")) != row.state:
        before = Battle.model_validate(row.state)
        row.state, row.host_id, row.revision = state, battle.host, row.revision + 1
        if battle.phase == "over" and row.ended_at is None:
            row.ended_at = utcnow()
            await bout.session.execute(delete(Ballot).filter_by(battle_id=row.id, struck=True))
        seats = await _copy_seats(bout)
        if battle.result and battle.result.rated and not before.result:
            await rate_battle(bout.session, row.guild_id, [seat for seat in seats if seat.rated_place])
        elif before.result and before.result.rated and battle.result != before.result and rating_again:
            await rate_again(bout.session, row.guild_id)
        if row.tournament_id and (battle.result, battle.called_off) != (before.result, before.called_off):
            await set_timer(bout.session, TOURNAMENT_TIMER, row.tournament_id, utcnow())
        if battle.phase != before.phase:
            await _order_work(bot, bout)
    # The announcer keeps its claim on the timer until it has caught up, so that a failure is retried with a delay.
    if not (announcing and bout.has_news):
        await _set_timer(bout)


async def place_order(bot: Sixteen, bout: Bout, handler: str, job: Job, seat: int, attempt: int = 1) -> None:
    subject = f"{bout.row.id}:{seat}:{bout.battle.round}:{attempt}"
    waiting = bout.battle.host if handler == REBUTTAL_ORDER else None
    order = await bot.orders.place(bout.session, handler, subject, job, guild_id=bout.row.guild_id, user_id=waiting)
    bout.orders.append(order)


async def _order_work(bot: Sixteen, bout: Bout) -> None:
    battle, terms = bout.battle, bout.battle.terms
    if battle.phase == "judging":
        for seat in battle.standing:
            entry = await bout.entry(seat, battle.round)
            assert entry is not None
            await place_order(bot, bout, SCORE_ORDER, ScoreJob(lines=entry.lines, theme=terms.theme, card=True), seat)
    elif battle.phase == "answering":
        entry = await bout.entry(0, battle.round)
        assert entry is not None
        in_couplets = len(entry.lines) + len(entry.lines) % 2
        request = VerseRequest(
            **terms.model_dump(include={"theme", "language", "script", "explicit"}),
            bars=min(max(in_couplets, _SHORTEST_REBUTTAL), terms.bars),
        )
        job = RebuttalJob(
            request=request,
            opponent=battle.contenders[0].name,
            their_lines=entry.lines,
            blocked_words=terms.blocked_words,
        )
        await place_order(bot, bout, REBUTTAL_ORDER, job, seat=1)


async def _copy_seats(bout: Bout) -> list[Seat]:
    battle, result = bout.battle, bout.battle.result
    seats = list(await bout.session.scalars(select(Seat).filter_by(battle_id=bout.row.id).order_by(Seat.seat)))
    for number in range(len(seats), len(battle.contenders)):
        seats.append(Seat(battle_id=bout.row.id, seat=number, against_bot=battle.terms.format == "bot"))
    for seat, contender in zip(seats, battle.contenders, strict=True):
        seat.user_id = contender.member
        seat.outcome = _outcome(result, seat.seat) if result else None
        seat.rated_place = result.places.get(seat.seat) if result and result.rated else None
    bout.session.add_all(seats)
    return seats


def _outcome(result: Result, seat: int) -> Outcome | None:
    if seat not in result.winners:
        return "loss" if seat in result.places else None
    return "win" if len(result.winners) == 1 else "draw"


async def _set_timer(bout: Bout) -> None:
    """A battle's one timer is due at once while Discord is behind, and otherwise at the deadline."""
    row = bout.row
    if due_at := utcnow() if bout.has_news else bout.battle.deadline:
        await set_timer(bout.session, TIMER, row.id, due_at)
    else:
        await cancel_timer(bout.session, TIMER, row.id)
