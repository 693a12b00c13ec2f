"""Members who play battles on the `club` server."""

import re

from sqlalchemy import select

RAIN = "I left my bike out in the rain\nNow I am riding on the train"
TOAST = "You burn your breakfast every day\nThen scrape the blackest bits away\nAnd still you boast about your toast"
MINUTE = 60
DAY = 24 * 60 * MINUTE


class Arena:
    def __init__(self, club):
        self.club, self.channel, self.wait = club, club.channel, club.catch_up
        self.ada, self.bo, *self.crowd = map(self.join, ("Ada", "Bo", "Cy", "Di", "Ed"))

    def join(self, name, *roles):
        return self.club.guild.add_member(self.club.env.create_user(name), roles=roles)

    def posts(self, channel):
        return [message for message in channel.history() if not message.flags.ephemeral and message.content]

    @property
    def status(self):
        return [message for message in self.posts(self.channel) if re.match("### .* #", message.content)][-1]

    @property
    def thread(self):
        return self.posts(self.channel.threads[-1])

    @property
    def said(self):
        places = [self.channel, *self.channel.threads]
        return "\n".join(message.content for place in places for message in self.posts(place))

    async def answer(self, action):
        result = await action
        await self.wait()
        assert result.ephemeral
        return result.response.content

    async def command(self, who, name, **options):
        return await self.answer(who.slash(self.channel, name, **options))

    async def press(self, who, label):
        return await self.answer(who.click(self.status, label=label))

    async def write(self, who, verse, label="Write my verse"):
        return await self.answer(who.submit_modal(await who.click(self.status, label=label), {"verse": verse}))

    async def duel(self, **options):
        await self.command(self.ada, "battle duel", member=self.bo, **options)
        await self.press(self.bo, "Accept")

    async def duel_to_the_vote(self):
        await self.duel()
        await self.write(self.ada, RAIN)
        await self.write(self.bo, TOAST)

    async def play(self, *votes):
        await self.duel_to_the_vote()
        for voter, name in zip(self.crowd, votes, strict=False):
            await self.press(voter, f"Vote {name}")
        await self.wait(10 * MINUTE)

    async def forfeit(self, who, label="Forfeit"):
        asked = await who.click(self.status, label=label)
        await who.click(asked.response, label=label)
        await self.wait()

    async def open_round(self, entrants):
        await self.command(self.ada, "battle open", theme="weather")
        for number, who in enumerate(entrants, 1):
            await self.write(who, "\n".join([f"verse of {number} lines"] * number), "Enter a verse")

    def entry_of(self, lines):
        [post] = [message for message in self.thread if f"verse of {lines} lines" in message.content]
        return int(post.content.split("**")[1].removeprefix("Entry "))

    async def pick(self, who, entry):
        return await self.answer(who.select(self.status, [str(entry - 1)]))

    async def public(self, who, name, **options):
        return (await who.slash(self.channel, name, **options)).response.content

    def pings(self):
        bodies = [call.json for call in self.club.env.http_requests if call.method == "POST" and call.json]
        return [users for body in bodies if (users := body.get("allowed_mentions", {}).get("users"))]


async def rows(store, *columns):
    async with store.begin() as session:
        return [tuple(row) for row in await session.execute(select(*columns))]


def labels(message):
    return [button.label for row in message.components for button in row.children]
