"""The Report button. It reports the message that it is on, so its id needs to name nothing."""

import re
from typing import Any, Self

import discord
from cachetools import TTLCache
from sqlalchemy import select

from bot.battle.rules import Battle
from bot.battle.tables import BattleRow, Entry
from bot.catalogue import Locale, locale_of, say
from bot.client import Sixteen
from bot.errors import Objection, answering_errors
from bot.feature import Feature
from bot.moderation.log import record
from bot.text import as_shown, plain

MOST_A_DAY = 20

_QUOTED = 1000
_REMEMBERED_SECONDS = 24 * 3600


class ReportButton(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template="report"):
    def __init__(self, locale: Locale) -> None:
        super().__init__(discord.ui.Button(label=say(locale, "report.button"), custom_id="report"))

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(locale_of(interaction))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        async with answering_errors(interaction):
            await interaction.client.get_cog(Reports.__name__).take(interaction)


def report_view(locale: Locale) -> discord.ui.View:
    return discord.ui.View(timeout=None).add_item(ReportButton(locale))


class Reports(Feature):
    async def cog_load(self) -> None:
        self._taken: TTLCache[tuple[int, int], bool] = TTLCache(maxsize=10_000, ttl=_REMEMBERED_SECONDS)
        self.bot.add_dynamic_items(ReportButton)

    async def take(self, interaction: discord.Interaction[Sixteen]) -> None:
        message = interaction.message
        assert message is not None
        self.bot.bans.check(interaction, "bot")
        if (message.id, interaction.user.id) in self._taken:
            raise Objection("report.repeated")
        if sum(reporter == interaction.user.id for _, reporter in self._taken) >= MOST_A_DAY:
            raise Objection("report.too_many", limit=MOST_A_DAY)
        await interaction.response.defer(thinking=True, ephemeral=True)
        quote = "\n".join(f"> {plain(line)}" for line in as_shown(message.content)[:_QUOTED].splitlines())
        values: dict[str, object] = {"link": message.jump_url, "quote": quote}
        async with self.bot.store.begin() as session:
            verse = select(BattleRow, Entry.seat).join(Entry).where(BattleRow.guild_id == interaction.guild_id)
            if found := (await session.execute(verse.where(Entry.message_id == message.id))).first():
                row, seat = found
                values |= {"number": row.id, "entry": Battle.model_validate(row.state).lineup.index(seat) + 1}
            if not await record(session, interaction, "report_entry" if found else "report", **values):
                raise Objection("report.no_log")
        self._taken[message.id, interaction.user.id] = True
        await interaction.edit_original_response(content=say(locale_of(interaction), "report.sent"))
