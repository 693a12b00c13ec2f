"""Running a tournament: the draw, each round's duels, the status message with its picture, and the crown."""

import hashlib
from contextlib import suppress
from datetime import timedelta

import discord
from discord.utils import utcnow
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle import ledger
from bot.battle.ratings import NEWCOMER_POINTS, points
from bot.battle.records import read_ranking
from bot.battle.rules import THE_BOT, Battle, Contender, Foul
from bot.battle.stepper import Stepper
from bot.battle.tables import BattleRow
from bot.client import Sixteen
from bot.dispatcher import set_timer
from bot.league.board import Board
from bot.league.bracket import Tournament
from bot.league.tables import TournamentRow, changing
from bot.moderation.log import notify
from bot.orders import Order
from bot.rejections import AUTOMOD_BLOCKED, MESSAGE_GONE, THREAD_ARCHIVED, lasting_code
from bot.replies import card_file
from bot.text import pour
from engine.jobs import Drawn, Outcome, Picture, Refused

_PICTURE, _REDRAW = "tournament.picture", "tournament.redraw"
_REDRAW_AFTER = timedelta(minutes=5)


class Director:
    def __init__(self, bot: Sixteen) -> None:
        self._bot = bot
        self.advance = Stepper(bot, ledger.TOURNAMENT_TIMER, self._step).advance
        bot.orders.on(_PICTURE, self._take_picture)
        bot.dispatcher.on(_REDRAW, self._redraw)

    async def _step(self, number: int) -> bool:
        async with self._bot.store.begin() as session:
            async with changing(session, number, wake=False) as (row, tournament):
                await self._play(session, row, tournament)
            order = await self._order_picture(session, row, tournament)
            # While there is news the timer stays claimed, so that a failure is retried.
            if tournament.phase == "signup" and row.revision_shown == row.revision:
                await set_timer(session, ledger.TOURNAMENT_TIMER, number, tournament.closes_at)
        if order:
            await self._bot.orders.send(order)
        champion = tournament.champion.member if tournament.champion else None
        if row.revision_shown != row.revision:
            await self._show(row, Board(number, tournament))
        elif champion != row.crowned_id:
            await self._crown(row, Board(number, tournament), champion)
        else:
            return False
        return True

    async def _play(self, session: AsyncSession, row: TournamentRow, tournament: Tournament) -> None:
        if tournament.phase == "signup" and utcnow() >= tournament.closes_at:
            ratings = {rating.user_id: points(rating) for rating in await read_ranking(session, row.guild_id)}
            tournament.draw(ratings, NEWCOMER_POINTS)
        duels = await session.scalars(select(BattleRow).filter_by(guild_id=row.guild_id, tournament_id=row.id))
        battles = {duel.id: Battle.model_validate(duel.state) for duel in duels}
        tournament.settle(battles)
        wanted = [] if tournament.called_off else [match.battle for match in tournament.matches]
        for number, battle in battles.items():
            if battle.phase != "over" and number not in wanted:
                bout = await ledger.load(session, number)
                bout.battle.call_off("cancelled")
                await ledger.save(self._bot, bout)
        for match in tournament.due:
            one, other = (Contender(**tournament.players[at].model_dump()) for at in match.players)
            duel = Battle.duel(tournament.terms, one, other, utcnow())
            duel.accept(other.member, utcnow())
            duel.host = THE_BOT
            match.battle = await ledger.create(session, duel, row.guild_id, row.channel_id, row.wants_threads, row.id)

    async def _order_picture(self, session: AsyncSession, row: TournamentRow, tournament: Tournament) -> Order | None:
        if not tournament.rounds:
            return None
        job = Board(row.id, tournament).picture()
        if (drawing := hashlib.sha256(job.model_dump_json().encode()).hexdigest()) == row.drawing:
            return None
        row.drawing = drawing
        return await self._bot.orders.place(session, _PICTURE, f"{row.id}:{drawing}", job, guild_id=row.guild_id)

    async def _take_picture(self, order: Order, outcome: Outcome) -> None:
        number, drawing = order.subject.split(":")
        if isinstance(outcome, Drawn):
            with suppress(Foul):  # the server's data has been deleted
                async with self._bot.store.begin() as session, changing(session, int(number)) as (row, _):
                    if row.drawing == drawing:
                        row.picture, row.revision = outcome.picture.model_dump_json(), row.revision + 1
        elif outcome in (Refused(code="late"), Refused(code="no_worker")):
            async with self._bot.store.begin() as session:
                await set_timer(session, _REDRAW, number, utcnow() + _REDRAW_AFTER)

    async def _redraw(self, number: str) -> None:
        with suppress(Foul):
            async with self._bot.store.begin() as session, changing(session, int(number)) as (row, _):
                row.drawing = None

    async def _show(self, row: TournamentRow, board: Board) -> None:
        status_id, refusal = await self._put(row, board, board.text(), row.picture)
        if refusal not in (None, MESSAGE_GONE):
            # Neither a refused picture nor a name that AutoMod blocks should stop the tournament.
            text = f"### {board.say('title')}" if refusal in AUTOMOD_BLOCKED else board.text()
            status_id, refusal = await self._put(row, board, text, row.picture if refusal in AUTOMOD_BLOCKED else None)
        async with self._bot.store.begin() as session, changing(session, row.id, wake=False) as (latest, tournament):
            if refusal == MESSAGE_GONE and row.status_id and latest.live:
                latest.status_id, latest.drawing, latest.revision = None, None, latest.revision + 1
                return
            latest.status_id, latest.revision_shown = status_id, row.revision
            if latest.picture == row.picture:
                latest.picture = None
            if refusal not in (None, THREAD_ARCHIVED):
                tournament.call_off("locked_out")

    async def _put(
        self, row: TournamentRow, board: Board, text: str, picture: str | None
    ) -> tuple[int | None, int | None]:
        """Post or edit the status. Gives its id, and the code of a lasting refusal."""
        channel, body = self._bot.get_partial_messageable(row.channel_id), pour(text)
        files = [card_file(Picture.model_validate_json(picture), "bracket.png")] if picture else []
        try:
            if row.status_id is None:
                nonce = f"cup {row.id} {row.revision_shown}"
                return (await channel.send(**body, files=files, view=board.view(), nonce=nonce)).id, None
            status, silent = channel.get_partial_message(row.status_id), discord.AllowedMentions.none()
            await status.edit(
                **body, view=board.view(), attachments=files or discord.utils.MISSING, allowed_mentions=silent
            )
        except discord.HTTPException as error:
            return row.status_id, lasting_code(error, f"tournament {row.id}")
        return row.status_id, None

    async def _crown(self, row: TournamentRow, board: Board, champion: int | None) -> None:
        """Announce the champion, and move the role from one who has been overruled."""
        http, role_refused = self._bot.http, False
        for member, change in ((row.crowned_id, http.remove_role), (champion, http.add_role)):
            if row.role_id and member and member > 0:
                try:
                    await change(row.guild_id, member, row.role_id, reason=board.say("title"))
                except discord.HTTPException as error:
                    lasting_code(error, f"tournament {row.id}")
                    role_refused = True
        if champion and champion > 0:
            try:
                await self._bot.get_partial_messageable(row.channel_id).send(
                    board.say("crowned", member=champion),
                    allowed_mentions=discord.AllowedMentions(
                        everyone=False, users=[discord.Object(champion)], roles=False
                    ),
                    nonce=f"crown {row.id} {champion % 10**8}",
                )
            except discord.HTTPException as error:
                lasting_code(error, f"tournament {row.id}")
        async with self._bot.store.begin() as session, changing(session, row.id, wake=False) as (latest, _):
            latest.crowned_id = champion
            if role_refused:
                await notify(session, row.guild_id, "role_refused", number=row.id, role=row.role_id)
