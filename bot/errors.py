"""One place that tells a member's mistake from a bug, and answers either."""

import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any

import discord
from discord import app_commands

from bot.catalogue import Locale, catalogue, locale_of, say
from bot.text import plain, pour
from engine import request, scorecard
from engine.request import Refusal

log = logging.getLogger(__name__)

_LIMITS = {
    name.lower(): value
    for name, value in (vars(request) | vars(scorecard)).items()
    if name.startswith(("MIN_", "MAX_"))
}
# The interaction came too late, or another process has answered it.
_NOT_OURS_TO_ANSWER = {10062, 40060}


class Objection(app_commands.AppCommandError):
    """Raise this to answer a member privately with a catalogue message. `typed` hands their text back with it."""

    def __init__(self, key: str, /, *, typed: str = "", **values: object) -> None:
        super().__init__(key)
        self.key = key
        self.typed = typed
        self.values = values


def explain_refusal(locale: Locale, code: str) -> str:
    # A worker of a later release may know a code that this bot does not.
    return say(locale, f"refusal.{code if f'refusal.{code}' in catalogue(locale) else 'failed'}", **_LIMITS)


async def report_error(interaction: discord.Interaction[Any], error: Exception, *, typed: str = "") -> None:
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, discord.HTTPException) and error.code in _NOT_OURS_TO_ANSWER:
        log.warning("Interaction %d could not be answered: code %d", interaction.id, error.code)
        return
    reason = _explain(locale_of(interaction), error)
    handed_back = plain(typed or (error.typed if isinstance(error, Objection) else "")).strip()
    answer = pour(f"{reason}\n{handed_back}".strip())
    try:
        if interaction.response.type is discord.InteractionResponseType.deferred_channel_message:
            # The deferred reply may be public.
            await interaction.edit_original_response(**pour(reason))
            if handed_back:
                await interaction.followup.send(**pour(handed_back), ephemeral=True)
        elif interaction.response.is_done():
            await interaction.followup.send(**answer, ephemeral=True)
        elif interaction.type is not discord.InteractionType.autocomplete:
            await interaction.response.send_message(**answer, ephemeral=True)
    except discord.HTTPException as failure:
        log.warning("Interaction %d could not be told of an error: code %d", interaction.id, failure.code)


def _explain(locale: Locale, error: Exception) -> str:
    match error:
        case Objection():
            return say(locale, error.key, **_LIMITS | error.values)
        case Refusal():
            return explain_refusal(locale, error.code)
        case app_commands.MissingPermissions():
            return say(locale, "error.not_allowed", permissions=_name_permissions(locale, error.missing_permissions))
        case app_commands.CommandNotFound() | app_commands.CommandSignatureMismatch():
            return say(locale, "error.outdated")
        case app_commands.TransformerError():
            return explain_refusal(locale, "bad_option")
    log.error("An interaction failed", exc_info=error)
    return say(locale, "error.bug")


def require_permissions(
    interaction: discord.Interaction[Any],
    granted: discord.Permissions,
    needed: Iterable[str],
    key: str,
    **values: object,
) -> None:
    """Object with the message `key`, whose `{permissions}` are those that the bot lacks."""
    if missing := [name for name in needed if not getattr(granted, name)]:
        raise Objection(key, typed="", permissions=_name_permissions(locale_of(interaction), missing), **values)


def _name_permissions(locale: Locale, permissions: list[str]) -> str:
    return say(locale, "list_separator").join(say(locale, f"permission.{name}") for name in permissions)


@asynccontextmanager
async def answering_errors(interaction: discord.Interaction[Any]) -> AsyncIterator[None]:
    """For a `DynamicItem` callback, whose errors discord.py only logs."""
    try:
        yield
    except Exception as error:
        await report_error(interaction, error)
