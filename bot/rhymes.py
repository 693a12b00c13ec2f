"""/rhymes."""

import discord
from discord import app_commands

from bot.catalogue import locale_of, say
from bot.client import Sixteen
from bot.errors import Objection
from bot.feature import Feature
from bot.orders import Order
from bot.replies import Answer, Reply, order_reply, reply_with
from bot.text import plain
from bot.tree import usable_anywhere
from engine.jobs import Rhymed, RhymesJob
from engine.scorecard import MAX_PHRASE, checked_phrase
from models.screen import has_slur


class Rhymes(Feature):
    async def cog_load(self) -> None:
        reply_with(self.bot, "rhymes", self._present)

    @usable_anywhere
    @app_commands.command()
    async def rhymes(
        self, interaction: discord.Interaction[Sixteen], phrase: app_commands.Range[str, 1, MAX_PHRASE]
    ) -> None:
        phrase = checked_phrase(phrase)
        if has_slur(phrase):
            raise Objection("rhymes.slur")
        rules = self.bot.rulebook.rules(interaction)
        self.bot.rulebook.take_turn(interaction, rules)
        job = RhymesJob(
            phrase=phrase,
            explicit=rules.explicit,
            traditional=rules.script_for(locale_of(interaction)) == "traditional",
            blocked_words=rules.blocked_words,
        )
        await order_reply(interaction, "rhymes", job, private=not rules.allows(phrase))

    async def _present(self, _: Order, reply: Reply, rhymed: Rhymed) -> Answer:
        locale, found = reply.locale, rhymed.found
        if not found.rhymes:
            return Answer(say(locale, "rhymes.none", phrase=plain(found.phrase)))
        lines = [say(locale, "rhymes.title", phrase=plain(found.phrase))]
        if found.rhyme_classes:
            lines.append(say(locale, "rhymes.classes", classes=" ".join(found.rhyme_classes)))
        for count, group in found.by_syllables().items():
            shown = (f"**{plain(rhyme.text)}**" if rhyme.perfect else plain(rhyme.text) for rhyme in group)
            label = say(locale, "rhymes.one_syllable" if count == 1 else "rhymes.syllables", count=count)
            lines.append(f"`{label}` {say(locale, 'list_separator').join(shown)}")
        if any(rhyme.perfect for rhyme in found.rhymes):
            lines.append(say(locale, "rhymes.legend"))
        return Answer("\n".join(lines))
