"""Every feature timed as its users meet it, in both languages: python -m benchmarks.features --help"""

import random
import statistics
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import count
from pathlib import Path

import typer

from benchmarks.site import on_site, seconds_to_answer, start
from bot.catalogue import catalogue
from models.training.recipe import house_texts
from tests.deployment import Deployment, until
from tests.standin import ADMIN_PERMISSIONS, CHANNEL, Interaction, buttons_of, member

LOCALES = {"en": "en-US", "zh": "zh-CN"}
COLUMNS = [(interface, language) for interface in ("slash", "terminal") for language in LOCALES]

_members = count(1)


class Trial:
    """One language's inputs, drawn by chance, and the ways to send them. Each way gives the seconds that it took."""

    def __init__(self, site: Deployment, language: str, chance: random.Random) -> None:
        self.site, self.language, self.chance = site, language, chance
        self.themes = (Path(__file__).with_name("themes") / f"{language}.txt").read_text("utf-8").splitlines()
        stories = (house_texts() / "stories" / language / "life.txt").read_text("utf-8").splitlines()
        self.lines = [line for line in stories if line and not line.startswith("#")]

    def theme(self) -> str:
        return self.chance.choice(self.themes)

    def verse(self, bars: int) -> str:
        first = self.chance.randrange(len(self.lines) - bars)
        return "\n".join(line[:61] for line in self.lines[first : first + bars])

    def file(self, bars: int) -> Path:
        path = self.site.folder / "lines.txt"
        path.write_text(self.verse(bars), "utf-8")
        return path

    def sender(self) -> dict:
        """A new admin each time, whom no cooldown holds up."""
        return {"member": member(str(next(_members)), ADMIN_PERMISSIONS), "locale": LOCALES[self.language]}

    async def slash(self, name: str, **options: object) -> float:
        return await self._answered(await self.site.discord.slash(name, options, **self.sender()))

    async def score(self, bars: int) -> float:
        discord, sender = self.site.discord, self.sender()
        form = await discord.answered(await discord.slash("score", **sender))
        return await self._answered(await discord.submit(form.modal, {"verse": self.verse(bars)}, **sender))

    async def battle(self, bars: int) -> float:
        discord, sender = self.site.discord, self.sender()
        opened = (await discord.answered(await discord.slash("battle bot", {"bars": bars}, **sender))).original
        write = buttons_of(opened)[0]["custom_id"]
        form = await discord.answered(await discord.click(opened, write, **sender))
        sent = await discord.submit(form.modal, {"verse": self.verse(bars)}, **sender)
        vote = write.partition("write")[0] + "vote"
        await until(lambda: any(vote in str(post["components"]) for post in discord.posts()))
        return time.monotonic() - sent.sent_at

    async def preview(self) -> float:
        await self.slash("daily set", channel=CHANNEL, time="9am", timezone="Taipei", themes=self.theme())
        return await self.slash("daily preview")

    async def tournament(self) -> float:
        channel = CHANNEL | {"id": str(next(_members))}  # a channel has one at a time
        here = {"channel": channel, "channel_id": channel["id"]}
        return await self._answered(await self.site.discord.slash("tournament start", **self.sender(), **here))

    async def terminal(self, *arguments: object) -> float:
        started = time.monotonic()
        process = await self.site.sixteen(*map(str, arguments))
        assert await process.handle.wait() == 0, process.log
        return time.monotonic() - started

    async def _answered(self, sent: Interaction) -> float:
        seconds = await seconds_to_answer(self.site, sent)
        # A refusal is quick, and must not pass for a result.
        assert not _is_refusal(sent.text, self.language), sent.text
        return seconds


def _is_refusal(text: str, language: str) -> bool:
    messages = catalogue("en" if language == "en" else "zh-CN")
    refusals = (message for key, message in messages.items() if key.startswith(("refusal.", "error.")))
    return any(text.startswith(message.partition("{")[0] or message) for message in refusals)


Timing = Callable[[], Awaitable[float]] | None


def _features(trial: Trial) -> dict[str, tuple[Timing, Timing]]:
    """For each, its slash command and its terminal command."""
    language, slash, terminal = trial.language, trial.slash, trial.terminal

    def rap(**options: object) -> tuple[Timing, Timing]:
        flags = [f"--{name}={value}" for name, value in options.items()]
        return (
            lambda: slash("rap", theme=trial.theme(), **options),
            lambda: terminal("rap", "--theme", trial.theme(), "--language", language, *flags),
        )

    def score(bars: int) -> tuple[Timing, Timing]:
        return partial(trial.score, bars), lambda: terminal("score", trial.file(bars), "--card", "card.png")

    def rhymes(phrase: Callable[[], str]) -> tuple[Timing, Timing]:
        return lambda: slash("rhymes", phrase=phrase()), lambda: terminal("rhymes", phrase())

    def train(bars: int) -> tuple[Timing, Timing]:
        return None, lambda: terminal("train", trial.file(bars), "--name", language, "--minutes", 0.02)

    def only_slash(name: str, **options: object) -> tuple[Timing, Timing]:
        return partial(slash, name, **options), None

    return {
        "rap, 8 bars": rap(),
        "rap, 32 dense bars": rap(bars=32, rhyme="dense"),
        "rap, flow writer, free scheme": (rap(writer="flow", scheme="free")[0], None),
        "score and card, 4 lines": score(4),
        "score and card, 64 lines": score(64),
        "rhymes, a word": rhymes(trial.theme),
        "rhymes, a line": rhymes(partial(trial.verse, 1)),
        "train, 100 lines": train(100),
        "train, 5,000 lines": train(5000),
        "rap in a style": (rap(style=language)[0], None),
        "evaluate, 2 verses": (
            None,
            partial(terminal, "evaluate", f"--language={language}", "--verses=2", "--writer=hybrid"),
        ),
        "battle bot, 2 bars, until the vote": (partial(trial.battle, 2), None),
        "battle bot, 16 bars, until the vote": (partial(trial.battle, 16), None),
        "battle open": only_slash("battle open"),
        "tournament start": (trial.tournament, None),
        "weekly set": only_slash("weekly set", day="4", at="8pm", timezone="Taipei"),
        "leaderboard": only_slash("leaderboard"),
        "profile": only_slash("profile"),
        "season export": only_slash("season export"),
        "mod bans": only_slash("mod bans"),
        "settings block, 100 words": only_slash("settings block", words=",".join(f"word{n}" for n in range(100))),
        "help": only_slash("help"),
        "backup": (None, partial(terminal, "backup", f"{language}.db")),
        "daily preview": (trial.preview, None),
    }


def main(repeats: int = 3, seed: int | None = None, only: str = "") -> None:
    """A slash command is a median on `sixteen serve`, until its answer. A terminal command runs once, from cold.

    --only keeps the features whose names hold that text. A style needs `train` before it.
    """
    chance = random.Random(seed)

    async def scenario(site: Deployment) -> None:
        await start(site, workers=0)
        trials = [Trial(site, language, chance) for language in LOCALES]
        await trials[0].slash("settings set", per_minute=1000)
        features = {trial.language: _features(trial) for trial in trials}
        print("| milliseconds |", *(f"{interface}, {language} |" for interface, language in COLUMNS))
        print("|---" * (1 + len(COLUMNS)) + "|")
        for name in (name for name in features["en"] if only in name):
            cells = []
            for interface, language in COLUMNS:
                timing = features[language][name][interface == "terminal"]
                seconds = [await timing() for _ in range(repeats if interface == "slash" else 1)] if timing else []
                cells.append(f"{1000 * statistics.median(seconds):,.0f} |" if seconds else "|")
            print(f"| {name} |", *cells, flush=True)

    on_site(scenario)


if __name__ == "__main__":
    typer.run(main)
