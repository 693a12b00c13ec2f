"""Commands that a worker answers: defer, place the order, and later fill in the reply from any process."""

import io
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import discord
from pydantic import BaseModel

from bot.catalogue import Locale, locale_of, say
from bot.errors import Objection, explain_refusal
from bot.orders import Order
from bot.rejections import AUTOMOD_BLOCKED, TOKEN_GONE, lasting_code
from bot.rules import server_of
from bot.text import pour
from engine.jobs import Job, Outcome, Refused
from engine.scorecard import Card

if TYPE_CHECKING:
    from bot.client import Sixteen


_FILE_REFUSED = {40005, 50013, 50045}


def card_file(card: Card, name: str = "verse.png") -> discord.File:
    return discord.File(io.BytesIO(card.png), name, description=card.alt)


@dataclass(frozen=True)
class Answer:
    text: str
    card: Card | None = None
    view: discord.ui.View | None = None

    def files(self) -> list[discord.File]:
        return [card_file(self.card)] if self.card else []


class Reply(BaseModel):
    """Where a deferred reply waits. It is the subject of its order."""

    token: str
    message_id: int
    channel_id: int | None
    """Where to post instead once the token is dead. A private reply has no such place."""
    locale: Locale
    note: str = ""


Presenter = Callable[[Order, Reply, Any], Awaitable[Answer]]


def may_attach(interaction: discord.Interaction[Any]) -> bool:
    return interaction.guild_id is None or interaction.app_permissions.attach_files


async def whisper(interaction: discord.Interaction[Any], text: str) -> None:
    """Answer at once, and so that only the member sees it."""
    await interaction.response.send_message(**pour(text), ephemeral=True)


async def order_reply(
    interaction: "discord.Interaction[Sixteen]", handler: str, job: Job, *, private: bool = False, note: str = ""
) -> None:
    """Show "thinking…" and order the job. Check the input first: what is said after a public defer is public."""
    bot, guild_id = interaction.client, server_of(interaction)
    deferred = await interaction.response.defer(thinking=True, ephemeral=private)
    assert deferred is not None
    reply = Reply(
        token=interaction.token,
        message_id=deferred.message_id or (await interaction.original_response()).id,
        channel_id=None if private or guild_id is None else interaction.channel_id,
        locale=locale_of(interaction),
        note=note,
    )
    async with bot.store.begin() as session:
        if not await bot.orders.has_room(session, guild_id):
            raise Objection("error.queue_full")
        order = await bot.orders.place(
            session, handler, reply.model_dump_json(), job, guild_id=guild_id, user_id=interaction.user.id
        )
    await bot.orders.send(order)


def reply_with(bot: "Sixteen", handler: str, present: Presenter) -> None:
    """Fill in the replies ordered under `handler` with what `present` makes of the result, or with the refusal."""

    async def deliver(order: Order, outcome: Outcome) -> None:
        reply = Reply.model_validate_json(order.subject)
        if isinstance(outcome, Refused):
            answer = Answer(explain_refusal(reply.locale, outcome.code))
        else:
            answer = await present(order, reply, outcome)
        await _fill(bot, reply, answer)

    bot.orders.on(handler, deliver)


async def _fill(bot: "Sixteen", reply: Reply, answer: Answer, *, in_channel: bool = False) -> None:
    """Say as much of the answer as Discord accepts. Only a passing failure is raised, to be tried again."""
    try:
        await (_post if in_channel else _edit)(bot, reply, answer)
    except discord.HTTPException as error:
        code = lasting_code(error, f"reply {reply.message_id}")
        apology = Answer(say(reply.locale, "error.automod" if code in AUTOMOD_BLOCKED else "error.bug"))
        if code in TOKEN_GONE:
            if reply.channel_id and not in_channel:
                await _fill(bot, reply, answer, in_channel=True)
        elif answer.card and (code in _FILE_REFUSED or error.status == 413):
            await _fill(bot, reply, Answer(answer.text, view=answer.view), in_channel=in_channel)
        elif error.status == 400 and answer != apology:
            await _fill(bot, reply, apology, in_channel=in_channel)


async def _edit(bot: "Sixteen", reply: Reply, answer: Answer) -> None:
    assert bot.application_id is not None
    await discord.Webhook.partial(bot.application_id, reply.token, client=bot).edit_message(
        reply.message_id, **pour(answer.text), attachments=answer.files(), view=answer.view
    )


async def _post(bot: "Sixteen", reply: Reply, answer: Answer) -> None:
    assert reply.channel_id is not None
    await bot.get_partial_messageable(reply.channel_id).send(
        **pour(answer.text), files=answer.files(), view=answer.view or discord.ui.View(), nonce=reply.message_id
    )
