"""/tournament, and its Join and Leave buttons."""

import re
from contextlib import suppress
from datetime import timedelta
from typing import Any

import discord
from discord import app_commands
from discord.utils import utcnow
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle.hosting import (
    MINUTES,
    Bars,
    Number,
    Rounds,
    Theme,
    check_permissions,
    may_open_thread,
    offering_terms,
    read_terms,
)
from bot.battle.ledger import TOURNAMENT_TIMER
from bot.battle.moves import Interaction, calling_fouls, stage_name, think
from bot.battle.rules import new_alias
from bot.catalogue import locale_of, say
from bot.dispatcher import set_timer
from bot.errors import Objection, answering_errors
from bot.feature import Feature
from bot.league.bracket import Tournament
from bot.league.director import Director
from bot.league.tables import Entrant, TournamentRow, changing
from bot.moderation.authority import check_moderator
from bot.moderation.log import record
from bot.tree import choices

_CONTROL = re.compile(r"tournament:([0-9]{1,9}):(join|leave)")


async def _confirm(interaction: Interaction, key: str, number: int) -> None:
    await interaction.edit_original_response(
        content=say(locale_of(interaction), f"tournament.done.{key}", number=number)
    )


def _check_prize(interaction: Interaction, role: discord.Role) -> None:
    """The bot must not hand out a role that the host could not, or one that would make the champion a moderator."""
    host, granted = interaction.user, interaction.permissions
    assert isinstance(host, discord.Member)
    outranks = host.id == role.guild.owner_id or host.top_role > role
    if not (outranks and (granted.manage_roles or granted.administrator)):
        raise Objection("tournament.role_not_yours")
    if role.permissions.value & discord.Permissions.elevated().value:
        raise Objection("tournament.role_too_strong")
    if not (role.is_assignable() and role.guild.me.guild_permissions.manage_roles):
        raise Objection("tournament.role_not_mine")


class Tournaments(Feature):
    group = app_commands.Group(name="tournament", description=say("en", "command.tournament.description"))

    async def cog_load(self) -> None:
        self.director = Director(self.bot)

    @group.command()
    @offering_terms
    @app_commands.choices(signup=choices("minutes", *MINUTES))
    async def start(
        self,
        interaction: Interaction,
        signup: str = "60",
        role: discord.Role | None = None,
        rounds: Rounds = 1,
        bars: Bars | None = None,
        theme: Theme | None = None,
        language: str | None = None,
        time: str | None = None,
        vote: str | None = None,
        judges: bool = False,
    ) -> None:
        check_moderator(interaction, interaction.channel_id)
        check_permissions(interaction, "attach_files")
        if role:
            _check_prize(interaction, role)
        await think(interaction)
        terms = await read_terms(interaction, "duel", rounds, bars, theme, language, time, vote, judges)
        tournament = Tournament(terms=terms, closes_at=utcnow() + timedelta(minutes=int(signup)))
        here = {"guild_id": interaction.guild_id, "channel_id": interaction.channel_id}
        async with self.bot.store.begin() as session:
            if running := await session.scalar(select(TournamentRow.id).filter_by(**here, live=True)):
                raise Objection("tournament.one_at_a_time", number=running)
            row = TournamentRow(
                **here,
                state=tournament.model_dump(mode="json"),
                role_id=role and role.id,
                wants_threads=may_open_thread(interaction),
            )
            session.add(row)
            await session.flush()
            await set_timer(session, TOURNAMENT_TIMER, row.id, utcnow())
            await record(session, interaction, "tournament_start", number=row.id)
        with suppress(discord.HTTPException, OSError):  # the tournament's timer tries again
            await self.director.advance(row.id)
        await _confirm(interaction, "start", row.id)

    @group.command()
    async def cancel(self, interaction: Interaction, number: Number) -> None:
        await think(interaction)
        async with (
            calling_fouls(interaction),
            self.bot.store.begin() as session,
            changing(session, number, interaction.guild_id) as (row, tournament),
        ):
            check_moderator(interaction, row.channel_id)
            if tournament.phase == "over":
                raise Objection("tournament.over")
            tournament.call_off("cancelled")
            await record(session, interaction, "tournament_cancel", number=number)
        await _confirm(interaction, "cancel", number)

    @Feature.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        data: Any = interaction.data
        if interaction.type is discord.InteractionType.component and (control := _CONTROL.fullmatch(data["custom_id"])):
            async with answering_errors(interaction), calling_fouls(interaction):
                await self._sign(interaction, int(control[1]), control[2])

    async def _sign(self, interaction: Interaction, number: int, action: str) -> None:
        now, member = utcnow(), interaction.user
        self.bot.bans.check(interaction, "battles")
        await think(interaction)
        async with (
            self.bot.store.begin() as session,
            changing(session, number, interaction.guild_id) as (_, tournament),
        ):
            if action == "join":
                tournament.join(member.id, stage_name(interaction, member), now)
                await session.merge(Entrant(tournament_id=number, user_id=member.id))
            else:
                tournament.leave(member.id, now)
                await session.execute(delete(Entrant).filter_by(tournament_id=number, user_id=member.id))
        await _confirm(interaction, action, number)

    async def expel(self, session: AsyncSession, guild_id: int, user_id: int) -> None:
        theirs = select(TournamentRow.id).filter_by(guild_id=guild_id).join(Entrant).filter_by(user_id=user_id)
        for number in sorted(await session.scalars(theirs)):
            async with changing(session, number) as (_, tournament):
                tournament.expel(user_id)

    async def forget_member(self, session: AsyncSession, user_id: int) -> None:
        alias = new_alias()
        theirs = delete(Entrant).filter_by(user_id=user_id).returning(Entrant.tournament_id)
        for number in sorted(await session.scalars(theirs)):
            async with changing(session, number) as (row, tournament):
                tournament.expel(user_id)
                if player := tournament.player(user_id):
                    player.member, player.name = alias, ""
                if row.crowned_id == user_id:
                    row.crowned_id = alias

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        await session.execute(delete(TournamentRow).filter_by(guild_id=guild_id))
