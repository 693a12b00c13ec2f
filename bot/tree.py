"""The command tree: worded from the catalogues, and sent to Discord only when it has changed.

A command's words stand under `command."full name"`, and an option's under `command."full name".option.NAME`.
"""

import hashlib
import json
import logging
from typing import TYPE_CHECKING, Any

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Location
from sqlalchemy.orm import Mapped, mapped_column

from bot.catalogue import from_discord, say
from bot.errors import report_error
from bot.store.table import Table

if TYPE_CHECKING:
    from bot.client import Sixteen

log = logging.getLogger(__name__)


class SyncedTree(Table):
    __tablename__ = "synced_trees"

    application_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    digest: Mapped[str]


def choices(table: str, *values: str) -> list[app_commands.Choice[str]]:
    """An option's choices, each labelled by `choice.TABLE.VALUE`."""
    keys = {value: f"choice.{table}.{value}" for value in values}
    return [
        app_commands.Choice(name=app_commands.locale_str(say("en", key), key=key), value=value)
        for value, key in keys.items()
    ]


def usable_anywhere(command: Any) -> Any:
    """Offer a command in DMs and as a user-installed app too. Others are for servers that have added the bot."""
    in_any_context = app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    return app_commands.allowed_installs(guilds=True, users=True)(in_any_context(command))


class AdminGroup(app_commands.Group):
    """Commands for members with Manage Server. Discord hides them from others, and the bot checks as well."""

    def __init__(self, *, name: str) -> None:
        super().__init__(name=name, default_permissions=discord.Permissions(manage_guild=True))

    async def interaction_check(self, interaction: discord.Interaction[Any], /) -> bool:
        if not (interaction.permissions.manage_guild or interaction.permissions.administrator):
            raise app_commands.MissingPermissions(["manage_guild"])
        return True


class _CatalogueTranslator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if (ours := from_discord(locale)) == "en":
            return None
        subject: Any = context.data
        match context.location:
            case Location.command_name | Location.group_name:
                key = f"command.{subject.qualified_name}.name"
            case Location.command_description | Location.group_description:
                key = f"command.{subject.qualified_name}.description"
            case Location.parameter_name:
                key = f"command.{subject.command.qualified_name}.option.{subject.name}.name"
            case Location.parameter_description:
                key = f"command.{subject.command.qualified_name}.option.{subject.name}.description"
            case _:
                key = string.extras["key"]
        return say(ours, key)


class Tree(app_commands.CommandTree["Sixteen"]):
    async def interaction_check(self, interaction: "discord.Interaction[Sixteen]", /) -> bool:
        # A ban does not take away the right to have one's data deleted.
        if interaction.command is None or interaction.command.name != "forget":
            self.client.bans.check(interaction, "bot")
        return True

    async def on_error(self, interaction: "discord.Interaction[Sixteen]", error: app_commands.AppCommandError) -> None:
        await report_error(interaction, error)

    async def publish(self) -> None:
        translator = _CatalogueTranslator()
        await self.set_translator(translator)
        self._describe_in_english()
        payload = [await command.get_translated_payload(self, translator) for command in self.get_commands()]
        digest = hashlib.sha256(json.dumps(payload, sort_keys=True).encode()).hexdigest()
        async with self.client.store.begin() as session:
            synced = await session.get(SyncedTree, self.client.application_id)
        if synced is None or synced.digest != digest:
            await self.sync()
            log.info("Sent %d commands to Discord", len(payload))
            async with self.client.store.begin() as session:
                await session.merge(SyncedTree(application_id=self.client.application_id, digest=digest))

    def _describe_in_english(self) -> None:
        for command in self.walk_commands():
            key = f"command.{command.qualified_name}"
            command.description = say("en", f"{key}.description")
            if isinstance(command, app_commands.Command):
                options = {
                    option.name: app_commands.locale_str(say("en", f"{key}.option.{option.name}.description"))
                    for option in command.parameters
                }
                app_commands.describe(**options)(command)
