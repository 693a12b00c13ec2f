"""/battle: starting one, turning challenges off, and the moderators' two commands."""

from contextlib import suppress

import discord
from discord import app_commands
from discord.utils import utcnow
from sqlalchemy import delete, or_, select, update
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle import ledger
from bot.battle.announcer import Announcer
from bot.battle.hosting import (
    Bars,
    Number,
    Rounds,
    Theme,
    check_permissions,
    may_open_thread,
    offering_terms,
    read_terms,
)
from bot.battle.judging import take_outcomes
from bot.battle.moves import Interaction, Moves, calling_fouls, confirm, stage_name, think, wording_for
from bot.battle.posts import controls
from bot.battle.rules import Battle, Contender, Foul, new_alias
from bot.battle.tables import Ballot, BattleRow, Entry, OptOut, Rating, Seat
from bot.catalogue import say
from bot.errors import Objection
from bot.feature import Feature
from bot.moderation.authority import check_moderator, check_season
from bot.moderation.log import record
from bot.store.table import insert

MOST_HOSTED = 3


def _contender(interaction: Interaction, member: discord.abc.User) -> Contender:
    return Contender(member=member.id, name=stage_name(interaction, member))


async def _check_room(session: AsyncSession, guild_id: int, battle: Battle) -> None:
    live = select(BattleRow).filter_by(guild_id=guild_id, host_id=battle.host, ended_at=None)
    hosted = [Battle.model_validate(row.state) for row in await session.scalars(live)]
    if len(hosted) >= MOST_HOSTED:
        raise Objection("battle.too_many", limit=MOST_HOSTED)
    if battle.terms.format == "duel":
        opponent = battle.contenders[1].member
        if await session.get(OptOut, (guild_id, opponent)):
            raise Objection("battle.opted_out")
        if any(one.terms.format == "duel" and one.seat_of(opponent) is not None for one in hosted):
            raise Objection("battle.already_challenged")


class Battles(Feature):
    group = app_commands.Group(name="battle", description=say("en", "command.battle.description"))

    async def cog_load(self) -> None:
        self.announcer = Announcer(self.bot)
        self.moves = Moves(self.bot)
        take_outcomes(self.bot)

    @group.command()
    @offering_terms
    async def duel(
        self,
        interaction: Interaction,
        member: discord.Member,
        rounds: Rounds = 1,
        bars: Bars | None = None,
        theme: Theme | None = None,
        language: str | None = None,
        time: str | None = None,
        vote: str | None = None,
        judges: bool = False,
    ) -> None:
        if member.bot:
            raise Objection("battle.no_bots")
        if self.bot.bans.covers(interaction.guild_id, member.id, "battles"):
            raise Objection("mod.banned.opponent")
        terms = await read_terms(interaction, "duel", rounds, bars, theme, language, time, vote, judges)
        rivals = _contender(interaction, interaction.user), _contender(interaction, member)
        async with calling_fouls(interaction):
            await self._start(interaction, Battle.duel(terms, *rivals, utcnow()))

    @group.command(name="bot")
    @offering_terms
    async def against_bot(
        self,
        interaction: Interaction,
        rounds: Rounds = 1,
        bars: Bars | None = None,
        theme: Theme | None = None,
        language: str | None = None,
        time: str | None = None,
        vote: str | None = None,
    ) -> None:
        assert self.bot.user is not None
        terms = await read_terms(interaction, "bot", rounds, bars, theme, language, time, vote)
        member = _contender(interaction, interaction.user)
        await self._start(interaction, Battle.against_bot(terms, member, self.bot.user.display_name, utcnow()))

    @group.command(name="open")
    @offering_terms
    async def open_round(
        self,
        interaction: Interaction,
        theme: Theme | None = None,
        bars: Bars | None = None,
        language: str | None = None,
        time: str | None = None,
        vote: str | None = None,
        judges: bool = False,
    ) -> None:
        terms = await read_terms(interaction, "open", 1, bars, theme, language, time, vote, judges)
        await self._start(interaction, Battle.open_round(terms, interaction.user.id, utcnow()))

    @group.command()
    async def challenges(self, interaction: Interaction, allow: bool) -> None:
        who = {"guild_id": interaction.guild_id, "user_id": interaction.user.id}
        await think(interaction)
        async with self.bot.store.begin() as session:
            opt_out = insert(session, OptOut).values(who).on_conflict_do_nothing()
            await session.execute(delete(OptOut).filter_by(**who) if allow else opt_out)
        await confirm(interaction, "challenges_on" if allow else "challenges_off")

    @group.command()
    async def cancel(self, interaction: Interaction, number: Number) -> None:
        await think(interaction)
        async with calling_fouls(interaction, number), ledger.changing(self.bot, number, interaction.guild_id) as bout:
            if bout.battle.host != interaction.user.id or bout.battle.standing:
                check_moderator(interaction, bout.row.channel_id, bout.row.thread_id)
                await record(bout.session, interaction, "cancel", number=number)
            bout.battle.cancel()
        await confirm(interaction, "cancel", number=number)

    @group.command()
    async def void(self, interaction: Interaction, number: Number) -> None:
        await think(interaction)
        async with calling_fouls(interaction, number), ledger.changing(self.bot, number, interaction.guild_id) as bout:
            check_moderator(interaction, bout.row.channel_id, bout.row.thread_id)
            check_season(bout.row)
            bout.battle.void()
            await record(bout.session, interaction, "void", number=number)
        await confirm(interaction, "void", number=number)

    async def _start(self, interaction: Interaction, battle: Battle) -> None:
        guild_id, channel_id, rulebook = interaction.guild_id, interaction.channel_id, self.bot.rulebook
        assert guild_id is not None and channel_id is not None
        self.bot.bans.check(interaction, "battles")
        check_permissions(interaction)
        rulebook.take_turn(interaction, rulebook.rules(interaction))
        await think(interaction)
        async with self.bot.store.begin() as session:
            await _check_room(session, guild_id, battle)
            number = await ledger.create(session, battle, guild_id, channel_id, may_open_thread(interaction))
        with suppress(discord.HTTPException, OSError):  # the battle's timer tries again
            await self.announcer.advance(number)
        async with self.bot.store.begin() as session:
            bout = await ledger.read(session, number)
        wording = wording_for(interaction, bout)
        if bout.battle.phase == "over":
            raise Objection("battle.foul.over", ending=wording.ending())
        view = controls(wording.write_button()) if battle.terms.format == "bot" else None
        await confirm(interaction, battle.terms.format, view, number=number)

    @Feature.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self._call_off_in(channel.guild.id, channel.id)

    @Feature.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self._call_off_in(event.guild_id, event.thread_id)

    async def _call_off_in(self, guild_id: int, place: int) -> None:
        live = select(BattleRow.id).filter_by(guild_id=guild_id, ended_at=None)
        async with self.bot.store.begin() as session:
            there = await session.scalars(live.where(or_(BattleRow.channel_id == place, BattleRow.thread_id == place)))
            numbers = there.all()
        for number in numbers:
            async with ledger.changing(self.bot, number) as bout:
                bout.battle.call_off("deleted")

    async def expel(self, session: AsyncSession, guild_id: int, user_id: int) -> None:
        live = select(BattleRow.id).filter_by(guild_id=guild_id, ended_at=None).order_by(BattleRow.id)
        await session.execute(
            delete(Ballot).where(Ballot.voter_id == user_id, Ballot.battle_id.in_(live), ~Ballot.struck)
        )
        for number in (await session.scalars(live.join(Seat).filter_by(user_id=user_id))).all():
            bout = await ledger.load(session, number)
            if (seat := bout.battle.seat_of(user_id)) is not None:
                bout.battle.disqualify(seat)
            await ledger.save(self.bot, bout)

    async def forget_member(self, session: AsyncSession, user_id: int) -> None:
        self.moves.forget(user_id)
        alias = new_alias()
        theirs = (
            select(Seat.battle_id).filter_by(user_id=user_id).union(select(BattleRow.id).filter_by(host_id=user_id))
        )
        for number in sorted(await session.scalars(theirs)):
            bout = await ledger.load(session, number)
            if bout.battle.phase != "over":
                # The forfeit is rated under their own rating, before the alias takes over.
                with suppress(Foul):
                    bout.battle.forfeit(user_id)
                await ledger.save(self.bot, bout)
            shown = bout.row.revision_shown == bout.row.revision
            bout.battle.forget(user_id, alias)
            if shown and bout.battle.phase == "over":
                bout.row.revision_shown += 1  # messages of old battles are left as they are
            await ledger.save(self.bot, bout)
        # As with a ban, a struck ballot still bars its voter. It loses its choice now, and goes when its battle ends.
        barring = Ballot.struck & Ballot.battle_id.in_(select(BattleRow.id).filter_by(ended_at=None))
        await session.execute(delete(Ballot).where(Ballot.voter_id == user_id, ~barring))
        await session.execute(update(Ballot).filter_by(voter_id=user_id).values(seat=-1))
        for table in (Entry, Rating, OptOut):
            await session.execute(delete(table).filter_by(user_id=user_id))

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        for table in (BattleRow, Rating, OptOut):
            await session.execute(delete(table).filter_by(guild_id=guild_id))
