"""Forms that keep no state in the bot, so that one filled in across a restart still works."""

from collections.abc import Awaitable, Callable, Iterator
from typing import Any

import discord

from bot.errors import report_error

FormHandler = Callable[[discord.Interaction[Any], str, dict[str, str]], Awaitable[None]]
"""Takes the interaction, the form's subject, and what was typed by each field's `custom_id`."""


class Forms:
    def __init__(self) -> None:
        self._handlers: dict[str, FormHandler] = {}

    def on(self, name: str, handler: FormHandler) -> None:
        """If the handler raises, the member gets the reason and, privately, everything that they typed."""
        self._handlers[name] = handler

    async def receive(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type is not discord.InteractionType.modal_submit:
            return
        data: Any = interaction.data
        name, _, subject = data["custom_id"].partition(":")
        if name in self._handlers:
            typed = dict(_typed(data["components"]))
            try:
                interaction.client.bans.check(interaction, "bot")
                await self._handlers[name](interaction, subject, typed)
            except Exception as error:
                await report_error(interaction, error, typed="\n".join(typed.values()))


async def show_form(
    interaction: discord.Interaction[Any],
    name: str,
    title: str,
    fields: dict[str, discord.ui.TextInput[Any]],
    subject: object = "",
) -> None:
    """Open a form with a text input under each label. What comes back goes to the handler of that name."""
    modal = discord.ui.Modal(title=title, custom_id=f"{name}:{subject}")
    for label, field in fields.items():
        modal.add_item(discord.ui.Label(text=label, component=field))
    # discord.py would otherwise hold on to every form that is never submitted.
    modal.stop()
    await interaction.response.send_modal(modal)


def _typed(components: list[dict[str, Any]]) -> Iterator[tuple[str, str]]:
    for component in components:
        if "custom_id" in component:
            yield component["custom_id"], component.get("value") or ""
        else:
            yield from _typed([component["component"]] if "component" in component else component["components"])
