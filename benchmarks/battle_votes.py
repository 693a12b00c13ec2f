"""A crowd votes in one battle, on `sixteen serve` against the stand-in: python -m benchmarks.battle_votes --help"""

import asyncio
import re
import sqlite3
import statistics
from collections import Counter
from contextlib import closing

import typer

from benchmarks.site import on_site
from tests.deployment import Deployment, until
from tests.standin import COMPONENT, Interaction, buttons_of, text_of


async def _open_the_vote(site: Deployment, entrants: int) -> dict:
    """An open round that has reached its vote. Gives its status message."""
    discord = site.discord
    await discord.answered(await discord.slash("battle open", {"theme": "weather"}))
    [status] = discord.posts()
    for entrant in range(1, entrants + 1):
        form = await discord.click(status, buttons_of(status)[0]["custom_id"], user_id=str(entrant))
        await discord.answered(form)
        verse = {"verse": f"I counted {entrant} drops of rain\nAnd then I ran to catch the train"}
        await discord.answered(await discord.submit(form.modal, verse, user_id=str(entrant)))
    await until(lambda: f"{entrants} of 25" in status["content"])
    _bring_the_deadline_forward(site)
    await until(lambda: "Which entry" in status["content"])
    return status


def _bring_the_deadline_forward(site: Deployment) -> None:
    with closing(sqlite3.connect(site.folder / "sixteen.db", timeout=30)) as connection, connection:
        connection.execute("UPDATE battles SET state = json_set(state, '$.deadline', '2020-01-01T00:00:00Z')")
        connection.execute("UPDATE timers SET due_at = '2020-01-01 00:00:00.000000' WHERE kind = 'battle.advance'")


def _spread(seconds: list[float]) -> str:
    return f"median {1000 * statistics.median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms"


async def _measure(site: Deployment, members: int, seconds: float, entrants: int) -> bool:
    discord, bot = site.discord, await site.sixteen("serve")
    await bot.says("The worker is ready")
    status = await _open_the_vote(site, entrants)
    menu = {"component_type": 3, "custom_id": buttons_of(status)[0]["custom_id"]}
    clicks: list[Interaction] = []
    clock = asyncio.get_running_loop().time
    started = clock()
    for voter in range(members):
        await asyncio.sleep(started + voter * seconds / members - clock())
        # Every tenth member clicks twice.
        for _ in range(1 + (voter % 10 == 0)):
            ballot = menu | {"values": [str(voter % entrants)]}
            clicks.append(await discord.interact(COMPONENT, ballot, message=status, user_id=str(1000 + voter)))
    for click in clicks:
        await discord.answered(click)
    last_call = {call.path.split("/")[3]: call.at for call in discord.calls if call.path.startswith("/webhooks/")}
    confirmed = [last_call[click.token] - click.sent_at for click in clicks]
    print(f"{len(clicks)} clicks by {members} members in {clicks[-1].sent_at - clicks[0].sent_at:.1f} s")
    print(f"acknowledged: {_spread([click.acked_at - click.sent_at for click in clicks])}")
    print(f"stored and confirmed: {_spread(confirmed)}")

    _bring_the_deadline_forward(site)
    await until(lambda: "Which entry" not in status["content"])
    result = text_of(discord.posts()[-1])
    counted = {int(entry) - 1: int(votes) for entry, votes in re.findall(r"Entry (\d+) · (\d+) vote", result)}
    print(f"ballots in the posted result: {sum(counted.values())}")
    return Counter(counted) == Counter(voter % entrants for voter in range(members))


def main(members: int = 500, seconds: float = 10, entrants: int = 25) -> None:
    """Fails if any entry's votes differ from those cast, or if a click is not acknowledged in Discord's 3 s."""
    if not on_site(lambda site: _measure(site, members, seconds, entrants)):
        raise SystemExit("The result does not match the ballots.")


if __name__ == "__main__":
    typer.run(main)
