"""/voting: an admin's limits on who votes, and the judges' role."""

import discord
from discord import app_commands
from sqlalchemy import delete
from sqlalchemy.ext.asyncio import AsyncSession

from bot.battle.electorate import Electorate, read_electorate
from bot.battle.moves import Interaction
from bot.catalogue import locale_of, say
from bot.feature import Feature
from bot.moderation.log import record
from bot.replies import whisper
from bot.tree import AdminGroup

Days = app_commands.Range[int, 0, 3650]


async def _describe(interaction: Interaction, rules: Electorate) -> None:
    locale = locale_of(interaction)
    lines = [
        say(locale, "voting.role" if rules.role_id else "voting.any_role", role=rules.role_id),
        say(locale, "voting.ages", account=rules.account_days, member=rules.member_days),
        say(locale, "voting.latecomers" if rules.latecomers else "voting.no_latecomers"),
        say(locale, "voting.judges" if rules.judges_role_id else "voting.no_judges", role=rules.judges_role_id),
    ]
    await whisper(interaction, "\n".join(lines))


class Voting(Feature):
    voting = AdminGroup(name="voting")

    @voting.command()
    async def show(self, interaction: Interaction) -> None:
        async with self.bot.store.begin() as session:
            rules = await read_electorate(session, interaction.guild_id)
        await _describe(interaction, rules)

    @voting.command(name="set")
    async def change(
        self,
        interaction: Interaction,
        role: discord.Role | None = None,
        account_days: Days | None = None,
        member_days: Days | None = None,
        latecomers: bool | None = None,
        judges: discord.Role | None = None,
    ) -> None:
        limits = {"account_days": account_days, "member_days": member_days, "latecomers": latecomers}
        roles = {"role_id": role, "judges_role_id": judges}
        changes: dict[str, int | None] = {name: value for name, value in limits.items() if value is not None}
        changes |= {name: None if chosen.is_default() else chosen.id for name, chosen in roles.items() if chosen}
        async with self.bot.store.begin() as session:
            rules = await read_electorate(session, interaction.guild_id)
            for name, value in changes.items():
                setattr(rules, name, value)
            if changes:
                session.add(rules)
                await record(session, interaction, "voting")
        await _describe(interaction, rules)

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        await session.execute(delete(Electorate).filter_by(guild_id=guild_id))
