"""What a tournament's status message says and shows, in the tournament's language."""

import discord
from discord.utils import format_dt

from bot.battle.posts import controls, describe_terms
from bot.catalogue import locale_for, say
from bot.league.bracket import MAX_PLAYERS, MIN_PLAYERS, Match, Tournament
from bot.text import plain
from engine.jobs import BracketJob, Slot

_LAST_ROUNDS = {1: "final", 2: "semifinals", 3: "quarterfinals"}


class Board:
    def __init__(self, number: int, tournament: Tournament) -> None:
        self.number, self.tournament = number, tournament
        self.locale = locale_for(tournament.terms.language, tournament.terms.script)

    def say(self, key: str, **values: object) -> str:
        return say(self.locale, f"tournament.{key}", number=self.number, **values)

    def text(self) -> str:
        terms = " · ".join(describe_terms(self.locale, self.tournament.terms))
        return "\n".join([f"### {self.say('title')}", f"-# {terms}", *self._phase()])

    def view(self) -> discord.ui.View:
        styles = {"join": discord.ButtonStyle.success, "leave": discord.ButtonStyle.secondary}
        buttons: list[discord.ui.Button[discord.ui.View]] = [
            discord.ui.Button(label=self.say(action), style=style, custom_id=f"tournament:{self.number}:{action}")
            for action, style in styles.items()
        ]
        return controls(*buttons if self.tournament.phase == "signup" else ())

    def picture(self) -> BracketJob:
        rounds = self.tournament.rounds
        columns = [[self._slot(side, match) for match in round for side in match.sides] for round in rounds]
        return BracketJob(
            headings=[*map(self._round_name, range(len(rounds))), self.say("round.champion")],
            columns=[*columns, [self._slot(rounds[-1][0].winner, Match())]],
            nameless=say(self.locale, "battle.nameless"),
            traditional=self.locale == "zh-TW",
            alt=self.say("alt", count=len(self.tournament.players)),
        )

    def _phase(self) -> list[str]:
        tournament = self.tournament
        if tournament.called_off:
            return [self.say(f"called_off.{tournament.called_off}", least=MIN_PLAYERS)]
        if tournament.phase == "signup":
            when, count = format_dt(tournament.closes_at, "R"), len(tournament.players)
            names = say(self.locale, "list_separator").join(plain(self._name(player)) for player in range(count))
            return [self.say("signup", when=when, count=count, limit=MAX_PLAYERS), self.say("rules"), names]
        if tournament.phase == "over":
            winner = tournament.rounds[-1][0].winner
            return [self.say("no_champion") if winner is None else self.say("won", name=plain(self._name(winner)))]
        lines = [f"**{self._round_name(tournament.round)}**"]
        for match in tournament.rounds[tournament.round]:
            if not match.settled:
                one, other = (plain(self._name(player)) for player in match.players)
                lines.append(say(self.locale, "battle.title.duel", number=match.battle, one=one, other=other))
        return [*lines, self.say("rules")]

    def _name(self, player: int) -> str:
        return self.tournament.players[player].name or say(self.locale, "battle.nameless")

    def _round_name(self, depth: int) -> str:
        name = _LAST_ROUNDS.get(len(self.tournament.rounds) - depth, "numbered")
        return self.say(f"round.{name}", round=depth + 1)

    def _slot(self, player: int | None, match: Match) -> Slot:
        if player is None:
            return Slot(name=self.say("bye") if match.ready else "")
        return Slot(name=self._name(player), seed=player + 1, lost=match.settled and match.winner != player)
