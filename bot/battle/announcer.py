"""Keeping a battle's time, and bringing Discord up to date with it: cues in order, then the status message.

Each step is recorded after Discord has taken it. A step repeated after a crash carries the same nonce.
"""

from contextlib import suppress
from dataclasses import replace

import discord
from discord.utils import utcnow
from sqlalchemy import select, update

from bot.battle.ledger import TIMER, Bout, changing, read
from bot.battle.posts import Post, Wording
from bot.battle.rules import CallOff
from bot.battle.stepper import Stepper
from bot.battle.tables import Entry, Seat
from bot.client import Sixteen
from bot.rejections import AUTOMOD_BLOCKED, MESSAGE_GONE, THREAD_ARCHIVED, is_passing, lasting_code
from bot.replies import card_file
from bot.text import pour

_DELETED = {10003, 10004, MESSAGE_GONE}
_THREAD_EXISTS = 160004


class Announcer:
    def __init__(self, bot: Sixteen) -> None:
        self._bot = bot
        self._stepper = Stepper(bot, TIMER, self._step)

    async def advance(self, battle_id: int) -> None:
        await self._stepper.advance(battle_id)

    async def _step(self, battle_id: int) -> bool:
        async with changing(self._bot, battle_id, announcing=True) as bout:
            if bout.row.cues_posted == len(bout.battle.cues):
                bout.battle.revealed(utcnow())
            bout.battle.tick(utcnow())
        row, battle = bout.row, bout.battle
        if row.revision_shown and row.cues_posted < len(battle.cues):
            await (self._open_thread(bout) if row.wants_thread else self._post_cue(battle_id))
        elif row.revision_shown != row.revision:
            await self._show_status(bout)
        else:
            return False
        return True

    async def _show_status(self, bout: Bout) -> None:
        row, post = bout.row, Wording(bout.row, bout.battle).status()
        status_id, refusal = row.status_id, None
        try:
            if status_id is None:
                status_id = (await self._send(row.channel_id, post, f"battle {row.id}")).id
            else:
                await self._edit(row.channel_id, status_id, post)
        except discord.HTTPException as error:
            refusal = lasting_code(error, f"battle {row.id}")
        async with changing(self._bot, row.id, announcing=True) as latest:
            latest.row.status_id, latest.row.revision_shown = status_id, row.revision
            if refusal not in (None, THREAD_ARCHIVED):
                latest.battle.call_off(_reason(refusal))

    async def _open_thread(self, bout: Bout) -> None:
        row = bout.row
        # A thread has its first message's id. A battle that has ended needs none.
        thread_id = None if bout.battle.called_off else row.status_id
        try:
            if thread_id:
                name = Wording(row, bout.battle).title()[:100]
                await self._bot.http.start_thread_with_message(
                    row.channel_id, thread_id, name=name, auto_archive_duration=10080
                )
        except discord.HTTPException as error:
            if lasting_code(error, f"battle {row.id}") != _THREAD_EXISTS:
                thread_id = None
        async with changing(self._bot, row.id, announcing=True) as latest:
            latest.row.wants_thread, latest.row.thread_id = False, thread_id

    async def _post_cue(self, battle_id: int) -> None:
        async with self._bot.store.begin() as session:
            bout = await read(session, battle_id)
            row, index = bout.row, bout.row.cues_posted
            if index == len(bout.battle.cues):
                return  # another process was quicker
            cue = bout.battle.cues[index]
            verses = select(Entry).filter_by(battle_id=battle_id).order_by(Entry.round)
            entries = (await session.scalars(verses if cue.kind == "ending" else verses.filter_by(seat=cue.seat))).all()
            seats = (await session.scalars(select(Seat).filter_by(battle_id=battle_id).order_by(Seat.seat))).all()
        wording, place = Wording(row, bout.battle), row.thread_id or row.channel_id
        if row.prompt_id:
            with suppress(discord.HTTPException):  # its buttons would only say that they have closed
                await self._edit(place, row.prompt_id, wording.closed(bout.battle.cues[index - 1]))
        post, refusal, message_id = wording.cue(cue, entries, seats), None, None
        try:
            if post:
                message_id = (await self._send(place, post, f"battle {battle_id} {index}")).id
        except discord.HTTPException as error:
            refusal = lasting_code(error, f"battle {row.id}")
        async with changing(self._bot, battle_id, announcing=True) as latest:
            if latest.row.cues_posted > index:
                return
            latest.row.cues_posted, latest.row.prompt_id = (
                index + 1,
                message_id if cue.kind in ("turn", "vote") else None,
            )
            if post and post.scorecards:
                latest.row.cards_id = message_id
            its_entries = update(Entry).filter_by(battle_id=battle_id)
            if cue.kind == "ending":
                await latest.session.execute(its_entries.values(judgement=None))
            elif cue.kind == "verse" and refusal in AUTOMOD_BLOCKED:
                latest.battle.verse_blocked(cue.seat)
            elif refusal is not None:
                latest.battle.call_off(_reason(refusal))
            elif cue.kind == "verse" and post:
                its_verse = its_entries.filter_by(seat=cue.seat, round=cue.round)
                await latest.session.execute(its_verse.values(shown=True, message_id=message_id))

    async def _edit(self, channel_id: int, message_id: int, post: Post) -> None:
        message = self._bot.get_partial_messageable(channel_id).get_partial_message(message_id)
        await message.edit(content=post.text, view=post.view, allowed_mentions=discord.AllowedMentions.none())

    async def _send(self, channel_id: int, post: Post, nonce: str) -> discord.Message:
        body, files = pour(post.text), []
        for number, (embed, card) in enumerate(post.scorecards):
            if card:
                files.append(card_file(card, f"verse-{number}.png"))
            body["embeds"].append(embed.set_image(url=files[-1].uri if card else None))
        pinged = [discord.Object(member) for member in post.pings]
        try:
            return await self._bot.get_partial_messageable(channel_id).send(
                **body,
                files=files,
                view=post.view or discord.ui.View(),
                allowed_mentions=discord.AllowedMentions(everyone=False, users=pinged, roles=False, replied_user=False),
                nonce=nonce,
            )
        except discord.HTTPException as error:
            if not files or is_passing(error):
                raise
        without_cards = replace(post, scorecards=[(embed, None) for embed, _ in post.scorecards])
        return await self._send(channel_id, without_cards, nonce)


def _reason(code: int | None) -> CallOff:
    return "deleted" if code in _DELETED else "locked_out"
