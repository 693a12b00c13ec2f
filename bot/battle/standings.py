"""/leaderboard and /profile."""

import discord
from discord import app_commands
from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle.hosting import Number
from bot.battle.moves import Interaction
from bot.battle.ratings import points
from bot.battle.records import Records, read_ranking, read_records, season_table
from bot.battle.rules import MIN_VOTERS_TO_RATE
from bot.battle.tables import BattleRow, Entry, Seat
from bot.catalogue import Locale, locale_of, say
from bot.feature import Feature
from bot.text import plain, pour

_LEADERS = 10
_VERSES_CONSIDERED = 50


def _record(locale: Locale, records: Records, member: int, against_bot: bool = False) -> str:
    return say(locale, "battle.record", **{one: records[member, against_bot, one] for one in ("win", "loss", "draw")})


def _may_quote(interaction: Interaction, entry: Entry, channel_id: int) -> bool:
    """A verse from a private channel stays there, and one that swears stays out of clean channels."""
    channel = interaction.guild.get_channel(channel_id) if interaction.guild else None
    is_public = channel is not None and channel.permissions_for(channel.guild.default_role).view_channel
    house = interaction.client.rulebook.rules(interaction)
    return (is_public or channel_id == interaction.channel_id) and house.allows("\n".join(entry.lines))


async def _best_verse(session: AsyncSession, interaction: Interaction, member: int) -> Entry | None:
    # Only battles with a result: an open round's entries have no names before that.
    verses = await session.execute(
        select(Entry, BattleRow.channel_id)
        .join(BattleRow, BattleRow.id == Entry.battle_id)
        .join(Seat, (Seat.battle_id == Entry.battle_id) & (Seat.seat == Entry.seat))
        .where(BattleRow.guild_id == interaction.guild_id, Entry.user_id == member, Entry.shown)
        .where(Entry.score.is_not(None), Seat.outcome.is_not(None))
        .order_by(Entry.score.desc())
        .limit(_VERSES_CONSIDERED)
    )
    return next((entry for entry, channel_id in verses if _may_quote(interaction, entry, channel_id)), None)


class Standings(Feature):
    @app_commands.command()
    async def leaderboard(self, interaction: Interaction, season: Number | None = None) -> None:
        locale = locale_of(interaction)
        await interaction.response.defer(thinking=True)
        async with self.bot.store.begin() as session:
            number, table = await season_table(session, interaction.guild_id, season)
        rows = [
            f"`{one.rank:2}` {f'<@{one.user_id}>' if one.user_id > 0 else say(locale, 'battle.nameless')}"
            f" · **{one.points}** · {say(locale, 'battle.record', win=one.wins, loss=one.losses, draw=one.draws)}"
            for one in table
            if one.rank <= _LEADERS or one.user_id == interaction.user.id
        ]
        empty = say(locale, "battle.leaderboard.empty", voters=MIN_VOTERS_TO_RATE)
        text = "\n".join(
            [
                say(locale, "battle.leaderboard.title") + say(locale, "season.numbered", number=number),
                *(rows or [empty]),
            ]
        )
        await interaction.edit_original_response(**pour(text))

    @app_commands.command()
    async def profile(self, interaction: Interaction, member: discord.Member | None = None) -> None:
        locale, who = locale_of(interaction), (member or interaction.user).id
        await interaction.response.defer(thinking=True)
        async with self.bot.store.begin() as session:
            ranking = await read_ranking(session, interaction.guild_id)
            records = await read_records(session, interaction.guild_id, [who])
            best = await _best_verse(session, interaction, who)
        rated = (
            say(locale, "battle.profile.rating", points=points(one), rank=rank, count=len(ranking))
            for rank, one in enumerate(ranking, 1)
            if one.user_id == who
        )
        lines = [
            f"### <@{who}>",
            next(rated, say(locale, "battle.profile.unrated")),
            say(locale, "battle.profile.record", record=_record(locale, records, who)),
            say(locale, "battle.profile.bot_record", record=_record(locale, records, who, against_bot=True)),
        ]
        if best:
            lines.append(say(locale, "battle.profile.best", score=f"{best.score:.0f}", number=best.battle_id))
            lines += [f"> {plain(line)}" for line in best.lines]
        await interaction.edit_original_response(**pour("\n".join(lines)))
