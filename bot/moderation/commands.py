"""/mod. A battle's number is only ever looked up together with the moderator's server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import cast, get_args

import discord
from discord import app_commands
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.bans import Ban, Scope
from bot.battle import ledger
from bot.battle.hosting import Number
from bot.battle.moves import Interaction, calling_fouls, think
from bot.battle.ratings import rate_again
from bot.battle.rules import MAX_ENTRANTS, THE_BOT
from bot.battle.tables import Ballot, BattleRow, Entry
from bot.catalogue import locale_of, say
from bot.errors import Objection
from bot.feature import Feature
from bot.moderation.authority import check_moderator, check_season, check_server_moderator, moderates_server
from bot.moderation.log import record
from bot.replies import whisper
from bot.text import pour
from bot.tree import choices

EntryNumber = app_commands.Range[int, 1, MAX_ENTRANTS]


async def _confirm(interaction: Interaction, key: str, **values: object) -> None:
    await interaction.edit_original_response(**pour(say(locale_of(interaction), f"mod.done.{key}", **values)))


@asynccontextmanager
async def _moderating(interaction: Interaction, number: int) -> AsyncIterator[ledger.Bout]:
    await think(interaction)
    async with (
        calling_fouls(interaction, number),
        ledger.changing(interaction.client, number, interaction.guild_id) as bout,
    ):
        check_moderator(interaction, bout.row.channel_id, bout.row.thread_id)
        yield bout


class Moderation(Feature):
    mod = app_commands.Group(name="mod", description=say("en", "command.mod.description"))

    @mod.command()
    async def overrule(self, interaction: Interaction, number: Number, winner: discord.User) -> None:
        async with _moderating(interaction, number) as bout:
            check_season(bout.row)
            bout.battle.overrule(THE_BOT if winner == self.bot.user else winner.id)
            await record(bout.session, interaction, "overrule", number=number, member=winner.id)
        await _confirm(interaction, "overrule", number=number, member=winner.id)

    @mod.command()
    async def strike(self, interaction: Interaction, member: discord.User, number: Number | None = None) -> None:
        assert interaction.guild_id is not None
        if number is None:
            check_server_moderator(interaction)
        await think(interaction)
        theirs = select(Ballot).filter_by(voter_id=member.id, struck=False).join(BattleRow)
        theirs = theirs.filter_by(guild_id=interaction.guild_id, season=None).order_by(BattleRow.id)
        async with calling_fouls(interaction), self.bot.store.begin() as session:
            if number is not None:
                row = (await ledger.read(session, number, interaction.guild_id, shared=False)).row
                check_moderator(interaction, row.channel_id, row.thread_id)
                check_season(row)
                theirs = theirs.where(BattleRow.id == number)
            ballots = (await session.scalars(theirs)).all()
            for ballot in ballots:
                bout = await ledger.load(session, ballot.battle_id)
                await session.refresh(ballot)  # it could be changed until its battle was locked
                ballot.struck = True
                bout.battle.strike(ballot.seat)
                await ledger.save(self.bot, bout, rating_again=False)
            await rate_again(session, interaction.guild_id)
            await record(session, interaction, "strike", member=member.id, count=len(ballots))
        await _confirm(interaction, "strike", member=member.id, count=len(ballots))

    @mod.command()
    async def remove(self, interaction: Interaction, number: Number, entry: EntryNumber) -> None:
        async with _moderating(interaction, number) as bout:
            seat = bout.battle.seat_of_entry(entry)
            bout.battle.disqualify(seat)
            verses = (await bout.session.scalars(select(Entry).filter_by(battle_id=number, seat=seat))).all()
            for verse in verses:
                verse.lines, verse.shown, verse.judgement = [], False, None
            await record(bout.session, interaction, "remove", number=number, entry=entry)
        place = self.bot.get_partial_messageable(bout.row.thread_id or bout.row.channel_id)
        try:
            for message_id in filter(None, (verse.message_id for verse in verses)):
                with suppress(discord.NotFound):
                    await place.get_partial_message(message_id).delete()
            if bout.row.cards_id:
                with suppress(discord.NotFound):
                    await place.get_partial_message(bout.row.cards_id).edit(embeds=[], attachments=[])
        except discord.HTTPException:
            raise Objection("mod.still_shown") from None
        await _confirm(interaction, "remove", number=number, entry=entry)

    @mod.command()
    async def author(self, interaction: Interaction, number: Number, entry: EntryNumber) -> None:
        async with _moderating(interaction, number) as bout:
            member = bout.battle.contenders[bout.battle.seat_of_entry(entry)].member
            await record(bout.session, interaction, "author", number=number, entry=entry)
        key = "author" if member > 0 else "author_bot" if member == THE_BOT else "author_forgotten"
        await _confirm(interaction, key, entry=entry, member=member)

    @mod.command()
    @app_commands.choices(scope=choices("scope", *get_args(Scope)))
    async def ban(self, interaction: Interaction, member: discord.User, scope: str = "battles") -> None:
        guild_id = interaction.guild_id
        assert guild_id is not None
        check_server_moderator(interaction)
        theirs = getattr(member, "resolved_permissions", None) or discord.Permissions.none()
        if member.bot or member.id == interaction.user.id or moderates_server(theirs):
            raise Objection("mod.cannot_ban")
        await think(interaction)
        async with self.bot.store.begin() as session:
            await session.merge(Ban(guild_id=guild_id, user_id=member.id, scope=scope))
            for feature in self.bot.features:
                await feature.expel(session, guild_id, member.id)
            await record(session, interaction, f"ban_{scope}", member=member.id)
        self.bot.bans.on(guild_id)[member.id] = cast(Scope, scope)
        await _confirm(interaction, f"ban_{scope}", member=member.id)

    @mod.command()
    async def unban(self, interaction: Interaction, member: discord.User) -> None:
        check_server_moderator(interaction)
        if member.id not in self.bot.bans.on(interaction.guild_id):
            raise Objection("mod.not_banned")
        await think(interaction)
        async with self.bot.store.begin() as session:
            await session.execute(delete(Ban).filter_by(guild_id=interaction.guild_id, user_id=member.id))
            await record(session, interaction, "unban", member=member.id)
        self.bot.bans.on(interaction.guild_id).pop(member.id, None)
        await _confirm(interaction, "unban", member=member.id)

    @mod.command()
    async def bans(self, interaction: Interaction) -> None:
        check_server_moderator(interaction)
        locale, bans = locale_of(interaction), self.bot.bans.on(interaction.guild_id)
        lines = [f"<@{member}> · {say(locale, f'choice.scope.{scope}')}" for member, scope in bans.items()]
        await whisper(interaction, "\n".join(lines) or say(locale, "mod.no_bans"))

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        await session.execute(delete(Ban).filter_by(guild_id=guild_id))
        self.bot.bans.on(guild_id).clear()
