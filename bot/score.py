"""/score and the "Score these bars" message command."""

from typing import Any

import discord
from discord import app_commands
from discord.ui import TextInput

from bot.catalogue import Locale, locale_of, say
from bot.client import Sixteen
from bot.errors import Objection
from bot.feature import Feature
from bot.forms import show_form
from bot.moderation.reports import report_view
from bot.orders import Order
from bot.replies import Answer, Reply, may_attach, order_reply, reply_with
from bot.text import as_shown, plain
from bot.tree import usable_anywhere
from engine.jobs import Scored, ScoreJob
from engine.request import MAX_THEME, visible_text
from engine.scorecard import MAX_CHARACTERS, Scorecard, checked_verse
from models.screen import has_slur

_METER_STEPS = 10


def describe_scorecard(locale: Locale, scorecard: Scorecard) -> str:
    """The score, its parts and the advice, without the verse."""
    lines = [say(locale, "score.total", score=f"{scorecard.score:.0f}")]
    for name, value in scorecard.parts.items():
        meter = ("█" * round(value * _METER_STEPS / 100)).ljust(_METER_STEPS, "░")
        lines.append(f"`{meter} {value:3}` {say(locale, f'score.part.{name}')}")
    separator = say(locale, "list_separator")
    if scorecard.rhyme_classes:
        classes = separator.join(f"{letter} {name}" for letter, name in scorecard.rhyme_classes.items())
        depth = say(locale, f"score.depth.{min(scorecard.longest_rhyme, 4)}")
        lines.append(say(locale, "score.rhyme_classes", classes=classes, depth=depth))
    for key, numbers in (("score.lifted", scorecard.lifted), ("score.padding", scorecard.padding)):
        if numbers:
            lines.append(say(locale, key, lines=separator.join(map(str, numbers))))
    advice = say(locale, "score.advice_line", advice=say(locale, f"score.advice.{scorecard.weakest}"))
    return "\n".join([*lines, advice, say(locale, "score.deaf_to_jokes")])


async def _order_score(interaction: discord.Interaction[Sixteen], verse: str, theme: str = "") -> None:
    """The reply repeats the verse, so it is private when the verse breaks the channel's rules."""
    rulebook, theme = interaction.client.rulebook, visible_text(theme)
    lines = checked_verse(verse)
    typed = "\n".join([theme, *lines])
    if has_slur(typed):
        raise Objection("score.slur")
    rules = rulebook.rules(interaction)
    rulebook.take_turn(interaction, rules)
    job = ScoreJob(lines=lines, theme=theme or None, card=may_attach(interaction))
    await order_reply(interaction, "score", job, private=not rules.allows(typed))


async def _score_post(interaction: discord.Interaction[Sixteen], message: discord.Message) -> None:
    text = message.content
    if message.author == interaction.client.user:
        # One of the bot's own verses: a heading, then lines that may run on into embeds.
        text = "\n".join([text.partition("\n")[2], *(embed.description or "" for embed in message.embeds)])
    await _order_score(interaction, as_shown(text))


class Score(Feature):
    async def cog_load(self) -> None:
        reply_with(self.bot, "score", self._present)
        self.bot.forms.on("score", self._receive_form)
        self.bot.tree.add_command(
            usable_anywhere(app_commands.ContextMenu(name="Score these bars", callback=_score_post))
        )

    @usable_anywhere
    @app_commands.command()
    async def score(self, interaction: discord.Interaction[Sixteen]) -> None:
        locale = locale_of(interaction)
        fields: dict[str, TextInput[Any]] = {
            say(locale, "score.form.verse"): TextInput(
                custom_id="verse", style=discord.TextStyle.paragraph, max_length=MAX_CHARACTERS
            ),
            say(locale, "score.form.theme"): TextInput(custom_id="theme", required=False, max_length=MAX_THEME),
        }
        await show_form(interaction, "score", say(locale, "score.form.title"), fields)

    async def _receive_form(self, interaction: discord.Interaction[Sixteen], _: str, typed: dict[str, str]) -> None:
        await _order_score(interaction, typed["verse"], typed.get("theme", ""))

    async def _present(self, _: Order, reply: Reply, scored: Scored) -> Answer:
        verse = "\n".join(f"`{line.letter}` {plain(line.text)}" for line in scored.scorecard.lines)
        view = report_view(reply.locale) if reply.channel_id else None
        return Answer(f"{describe_scorecard(reply.locale, scored.scorecard)}\n\n{verse}", scored.card, view)
