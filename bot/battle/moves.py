"""A battle's buttons, menu and form. Each is answered privately, and only after the move is stored."""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import discord
from cachetools import TTLCache
from discord.utils import utcnow
from sqlalchemy import select

from bot.battle.electorate import check_voter
from bot.battle.ledger import Bout, changing, read
from bot.battle.posts import Wording, button, controls
from bot.battle.rules import Foul
from bot.battle.tables import Ballot, BattleRow, Entry
from bot.battle.verses import checked_entry, recycled_lines
from bot.catalogue import locale_of, say
from bot.client import Sixteen
from bot.errors import Objection, answering_errors
from bot.forms import show_form
from bot.store.table import insert
from bot.text import plain
from engine.request import visible_text
from engine.scorecard import MAX_CHARACTERS

Interaction = discord.Interaction[Sixteen]

_FORM = "battle"
_CONTROL = re.compile(r"battle:([0-9]{1,9}):(\w+):([0-9]{1,2})")
_VERSES_REMEMBERED = 100


def stage_name(interaction: Interaction, member: discord.abc.User) -> str:
    """The member's name if the bot may repeat it here, or else nothing."""
    house = interaction.client.rulebook.rules(interaction)
    names = map(visible_text, (member.display_name, member.name))
    return next((name for name in names if name and house.allows(name)), "")


@asynccontextmanager
async def calling_fouls(interaction: Interaction, battle_id: int = 0) -> AsyncIterator[None]:
    """Explain a foul to the member. Where the bot cannot post, this is also how they learn of a battle's end."""
    try:
        yield
    except Foul as foul:
        if foul.code != "over":
            raise Objection(f"battle.foul.{foul.code}") from None
        async with interaction.client.store.begin() as session:
            bout = await read(session, battle_id, interaction.guild_id)
        raise Objection("battle.foul.over", ending=wording_for(interaction, bout).ending()) from None


def wording_for(interaction: Interaction, bout: Bout) -> Wording:
    return Wording(bout.row, bout.battle, locale_of(interaction))


async def think(interaction: Interaction) -> None:
    """Acknowledge before the database is asked, which in a burst has a queue."""
    await interaction.response.defer(thinking=True, ephemeral=True)


async def confirm(interaction: Interaction, key: str, view: discord.ui.View | None = None, **values: object) -> None:
    text = say(locale_of(interaction), f"battle.done.{key}", **values)
    await interaction.edit_original_response(content=text, view=view)


async def _answer_challenge(interaction: Interaction, battle_id: int, answer: str) -> None:
    now = utcnow()
    await think(interaction)
    async with changing(interaction.client, battle_id, interaction.guild_id) as bout:
        (bout.battle.accept if answer == "accept" else bout.battle.decline)(interaction.user.id, now)
    view = controls(wording_for(interaction, bout).write_button()) if answer == "accept" else None
    await confirm(interaction, answer, view)


async def _vote(interaction: Interaction, battle_id: int, position: int) -> None:
    now, voter = utcnow(), interaction.user.id
    await think(interaction)
    # The count locks the battle's row too, so a ballot is either in the count or refused.
    async with interaction.client.store.begin() as session:
        bout = await read(session, battle_id, interaction.guild_id)
        seat = bout.battle.vote(voter, position, now)
        await check_voter(session, interaction.user, bout)
        ballot = insert(session, Ballot).values(battle_id=battle_id, voter_id=voter, seat=seat)
        ballot = ballot.on_conflict_do_update(index_elements=["battle_id", "voter_id"], set_={"seat": seat})
        if await session.scalar(ballot.returning(Ballot.struck)):
            raise Foul("struck")
    await confirm(interaction, "vote", name=plain(wording_for(interaction, bout).label(seat)))


async def _ask_before_forfeit(interaction: Interaction, battle_id: int) -> None:
    await think(interaction)
    async with interaction.client.store.begin() as session:
        bout = await read(session, battle_id, interaction.guild_id)
    bout.battle.check_quitter(interaction.user.id)
    kind = "withdraw" if bout.battle.is_open_round else "forfeit"
    label = say(locale_of(interaction), f"battle.button.{kind}")
    await confirm(interaction, f"ask_{kind}", controls(button(battle_id, "quit", label)))


async def _forfeit(interaction: Interaction, battle_id: int) -> None:
    await interaction.response.defer()
    async with changing(interaction.client, battle_id, interaction.guild_id) as bout:
        bout.battle.forfeit(interaction.user.id)
    await confirm(interaction, "quit")


class Moves:
    def __init__(self, bot: Sixteen) -> None:
        self._bot = bot
        # A refused verse is also handed back as a message, so losing this loses nothing.
        self._refused: TTLCache[tuple[int, int, int], str] = TTLCache(maxsize=1000, ttl=3600)
        bot.forms.on(_FORM, self._receive_verse)
        bot.add_listener(self._receive_click, "on_interaction")

    def forget(self, member: int) -> None:
        for key in [key for key in self._refused if key[-1] == member]:
            self._refused.pop(key, None)

    async def _receive_click(self, interaction: Interaction) -> None:
        data: Any = interaction.data
        if interaction.type is not discord.InteractionType.component:
            return
        if not (control := _CONTROL.fullmatch(data["custom_id"])):
            return
        battle_id, action, detail = int(control[1]), control[2], int(control[3])
        async with answering_errors(interaction), calling_fouls(interaction, battle_id):
            self._bot.bans.check(interaction, "battles")
            match action:
                case "accept" | "decline":
                    await _answer_challenge(interaction, battle_id, action)
                case "write":
                    await self._open_form(interaction, battle_id, detail)
                case "vote":
                    await _vote(interaction, battle_id, detail)
                case "pick":
                    await _vote(interaction, battle_id, int(data["values"][0]))
                case "forfeit":
                    await _ask_before_forfeit(interaction, battle_id)
                case "quit":
                    await _forfeit(interaction, battle_id)

    async def _open_form(self, interaction: Interaction, battle_id: int, round: int) -> None:
        """It opens on the member's last try, or else on the verse that they have handed in."""
        member = interaction.user.id
        async with self._bot.store.begin() as session:
            bout = await read(session, battle_id, interaction.guild_id)
            seat = bout.battle.seat_of(member)
            entry = None if seat is None else await bout.entry(seat, round)
        bout.battle.check_writer(member, round, utcnow())
        wording, terms = wording_for(interaction, bout), bout.battle.terms
        field: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="verse",
            style=discord.TextStyle.paragraph,
            max_length=MAX_CHARACTERS,
            placeholder=terms.theme,
            default=self._refused.get((battle_id, round, member)) or ("\n".join(entry.lines) if entry else None),
        )
        title, label = wording.say("form.title", number=battle_id), wording.say("form.verse", bars=terms.bars)
        await show_form(interaction, _FORM, title, {label: field}, f"{battle_id}:{round}")

    async def _receive_verse(self, interaction: Interaction, subject: str, typed: dict[str, str]) -> None:
        battle_id, round = map(int, subject.split(":"))
        now, member = utcnow(), interaction.user.id
        self._bot.bans.check(interaction, "battles")
        self._refused[battle_id, round, member] = typed["verse"]
        await think(interaction)
        async with calling_fouls(interaction, battle_id), changing(self._bot, battle_id, interaction.guild_id) as bout:
            bout.battle.check_writer(member, round, now)
            lines = checked_entry(typed["verse"], bout.battle.terms, self._bot.rulebook.rules(interaction))
            recycled = recycled_lines(lines, await _lines_shown_before(bout, member))
            seat = bout.battle.hand_in(member, stage_name(interaction, interaction.user), round, now)
            key = {"battle_id": battle_id, "seat": seat, "round": round}
            await bout.session.merge(Entry(**key, user_id=member, lines=lines, recycled=recycled, shown=False))
        self._refused.pop((battle_id, round, member), None)
        await confirm(interaction, "sealed" if bout.battle.phase == "writing" else "handed_in")


async def _lines_shown_before(bout: Bout, member: int) -> list[str]:
    verses = await bout.session.scalars(
        select(Entry.lines)
        .join(BattleRow)
        .where(Entry.user_id == member, Entry.shown, BattleRow.guild_id == bout.row.guild_id)
        .order_by(Entry.battle_id.desc())
        .limit(_VERSES_REMEMBERED)
    )
    return [line for verse in verses for line in verse]
