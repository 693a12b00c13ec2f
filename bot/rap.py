"""/rap and its Again button."""

import re
from datetime import datetime, timedelta
from typing import Any, Self, get_args

import discord
from discord import app_commands
from discord.utils import utcnow
from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.catalogue import locale_of, say
from bot.client import Sixteen
from bot.dispatcher import set_timer
from bot.errors import Objection, answering_errors
from bot.feature import Feature
from bot.moderation.reports import ReportButton
from bot.orders import Order
from bot.replies import Answer, Reply, may_attach, order_reply, reply_with
from bot.rules import server_of
from bot.store.table import Table, insert
from bot.styles import StyleName, complete_style
from bot.text import plain
from bot.tree import choices, usable_anywhere
from engine.jobs import Verse, VerseJob
from engine.request import (
    DEFAULT_BARS,
    MAX_BARS,
    MAX_HEARD,
    MAX_OPENING,
    MAX_THEME,
    MIN_BARS,
    Rhyme,
    VerseRequest,
    Writer,
    style_language,
)
from models.language import LanguageCode

KEPT_FOR = timedelta(days=30)

_EXPIRE = "rap.expire"
# The seed is new each time, and the script and rating follow the rules of the moment.
_REPEATED_OPTIONS = {"theme", "opening", "language", "bars", "scheme", "rhyme", "writer", "style"}


class PastRequest(Table):
    """What an Again button asks for, and the lines that the next verses keep away from."""

    __tablename__ = "past_requests"

    id: Mapped[str] = mapped_column(primary_key=True)
    guild_id: Mapped[int | None] = mapped_column(index=True)
    user_id: Mapped[int | None] = mapped_column(index=True)
    options: Mapped[dict[str, Any]]
    lines: Mapped[list[str] | None]
    placed_at: Mapped[datetime | None]


async def _with_lines_heard(interaction: discord.Interaction[Sixteen], request: VerseRequest) -> VerseRequest:
    """Those of the server's latest verses, or outside a server the member's own."""
    server = server_of(interaction)
    past = select(PastRequest.lines).where(
        PastRequest.guild_id == server,
        PastRequest.placed_at.is_not(None),
        PastRequest.options["language"].as_string() == request.language,
    )
    past = past if server else past.where(PastRequest.user_id == interaction.user.id)
    async with interaction.client.store.begin() as session:
        verses = list(
            await session.scalars(past.order_by(PastRequest.placed_at.desc()).limit(MAX_HEARD // DEFAULT_BARS))
        )
    return request.having_heard([line for verse in reversed(verses) for line in verse or ()])


async def _order_verse(interaction: discord.Interaction[Sixteen], options: dict[str, Any]) -> None:
    locale, rulebook = locale_of(interaction), interaction.client.rulebook
    rules = rulebook.rules(interaction)
    if style := options.get("style"):
        options = options | {"language": style_language(interaction.client.styles, style, options.get("language"))}
    request = rules.verse_request(locale, **options)
    rulebook.take_turn(interaction, rules)
    request = await _with_lines_heard(interaction, request)
    title = request.theme if request.theme and rules.allows(request.theme) else ""
    job = VerseJob(request=request, title=title, blocked_words=rules.blocked_words, card=may_attach(interaction))
    await order_reply(interaction, "rap", job)


class AgainButton(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template="again:(?P<id>[0-9a-f]{32})"):
    def __init__(self, request_id: str, label: str | None) -> None:
        super().__init__(discord.ui.Button(label=label, custom_id=f"again:{request_id}"))
        self.request_id = request_id

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(match["id"], say(locale_of(interaction), "rap.again"))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        async with answering_errors(interaction):
            interaction.client.bans.check(interaction, "bot")
            async with interaction.client.store.begin() as session:
                past = await session.get(PastRequest, self.request_id)
            if past is None or past.guild_id != server_of(interaction):
                raise Objection("rap.forgotten")
            await _order_verse(interaction, past.options)


class Rap(Feature):
    async def cog_load(self) -> None:
        reply_with(self.bot, "rap", self._present)
        self.bot.dispatcher.on(_EXPIRE, self._expire)
        self.bot.add_dynamic_items(AgainButton)

    @usable_anywhere
    @app_commands.command()
    @app_commands.choices(
        language=choices("language", *get_args(LanguageCode)),
        rhyme=choices("rhyme", *get_args(Rhyme)),
        writer=choices("writer", *get_args(Writer)),
    )
    @app_commands.autocomplete(style=complete_style)
    async def rap(
        self,
        interaction: discord.Interaction[Sixteen],
        theme: app_commands.Range[str, 1, MAX_THEME] | None = None,
        language: str | None = None,
        bars: app_commands.Range[int, MIN_BARS, MAX_BARS] | None = None,
        scheme: str | None = None,
        rhyme: str | None = None,
        opening: app_commands.Range[str, 1, MAX_OPENING] | None = None,
        writer: str | None = None,
        style: StyleName | None = None,
    ) -> None:
        options = {"theme": theme, "language": language, "bars": bars, "scheme": scheme, "rhyme": rhyme}
        await _order_verse(interaction, options | {"opening": opening, "writer": writer, "style": style})

    async def _present(self, order: Order, reply: Reply, verse: Verse) -> Answer:
        job = order.job
        assert isinstance(job, VerseJob)
        async with self.bot.store.begin() as session:
            await session.execute(
                insert(session, PastRequest)
                .values(
                    id=order.id,
                    guild_id=order.guild_id,
                    user_id=order.user_id,
                    options=job.request.model_dump(include=_REPEATED_OPTIONS),
                    lines=job.request.own_lines(verse.lines),
                    placed_at=order.placed_at,
                )
                .on_conflict_do_nothing()
            )
            await set_timer(session, _EXPIRE, order.id, utcnow() + KEPT_FOR)
        view = discord.ui.View(timeout=None).add_item(AgainButton(order.id, say(reply.locale, "rap.again")))
        if order.guild_id:
            view.add_item(ReportButton(reply.locale))
        heading = say(
            reply.locale, "rap.title" if job.title else "rap.untitled", bars=len(verse.lines), theme=plain(job.title)
        )
        return Answer(f"{heading}\n" + plain("\n".join(verse.lines)), verse.card, view)

    async def _expire(self, request_id: str) -> None:
        async with self.bot.store.begin() as session:
            await session.execute(delete(PastRequest).where(PastRequest.id == request_id))

    async def forget_member(self, session: AsyncSession, user_id: int) -> None:
        await session.execute(delete(PastRequest).where(PastRequest.user_id == user_id))

    async def forget_server(self, session: AsyncSession, guild_id: int) -> None:
        await session.execute(delete(PastRequest).where(PastRequest.guild_id == guild_id))
