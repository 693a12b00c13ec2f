"""What a battle's public messages say, in the battle's language."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import discord
from discord import ButtonStyle
from discord.utils import format_dt

from bot.battle.rules import MAX_ENTRANTS, Battle, Cue, Result, Terms
from bot.battle.tables import BattleRow, Entry, Seat
from bot.catalogue import Locale, locale_for, say
from bot.moderation.reports import report_view
from bot.score import describe_scorecard
from bot.text import plain
from engine.jobs import Scored
from engine.scorecard import Card

_PODIUM = 3
_STYLES = {"accept": ButtonStyle.success, "write": ButtonStyle.primary, "quit": ButtonStyle.danger}


@dataclass(frozen=True)
class Post:
    text: str
    view: discord.ui.View | None = None
    pings: Sequence[int] = ()
    scorecards: list[tuple[discord.Embed, Card | None]] = field(default_factory=list)


def controls(*items: discord.ui.Item[Any]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for item in items:
        view.add_item(item)
    # `Moves` answers these by their ids, so discord.py need not keep the view.
    view.stop()
    return view


def button(battle_id: int, action: str, label: str, detail: int = 0) -> discord.ui.Button[Any]:
    style = _STYLES.get(action, ButtonStyle.primary if action == "vote" else ButtonStyle.secondary)
    return discord.ui.Button(label=label, style=style, custom_id=f"battle:{battle_id}:{action}:{detail}")


def minutes(span: timedelta) -> int:
    return span // timedelta(minutes=1)


def describe_terms(locale: Locale, terms: Terms) -> list[str]:
    def fact(key: str, **values: object) -> str:
        return say(locale, f"battle.terms.{key}", **values)

    facts = [fact("theme", theme=plain(terms.theme))] if terms.theme else []
    facts += [fact("rounds", rounds=terms.rounds)] if terms.rounds > 1 else []
    facts += [
        fact("bars", bars=terms.bars),
        say(locale, f"choice.language.{terms.language}"),
        fact("write", time=say(locale, f"choice.minutes.{minutes(terms.time_to_write)}")),
        fact("vote", time=say(locale, f"choice.minutes.{minutes(terms.time_to_vote)}")),
    ]
    return facts + ([fact("judges", role=terms.judges)] if terms.judges else [])


class Wording:
    def __init__(self, row: BattleRow, battle: Battle, locale: Locale | None = None) -> None:
        self.row, self.battle, self.terms = row, battle, battle.terms
        self.locale = locale or locale_for(battle.terms.language, battle.terms.script)

    def say(self, key: str, **values: object) -> str:
        return say(self.locale, f"battle.{key}", **values)

    def name(self, seat: int) -> str:
        names = [contender.name or self.say("nameless") for contender in self.battle.contenders]
        return f"{names[seat]} ({seat + 1})" if names.count(names[seat]) > 1 else names[seat]

    def label(self, seat: int) -> str:
        """What voters know a contender by."""
        if self.battle.is_open_round:
            return self.say("entry", number=self.battle.lineup.index(seat) + 1)
        return self.name(seat)

    def title(self) -> str:
        if self.battle.is_open_round:
            return self.say("title.open", number=self.row.id)
        return self.say("title.duel", number=self.row.id, one=self.name(0), other=self.name(1))

    def status(self) -> Post:
        battle = self.battle
        facts = [self.say("terms.tournament", number=self.row.tournament_id)] if self.row.tournament_id else []
        facts += describe_terms(self.locale, self.terms)
        lines = [f"### {plain(self.title())}", "-# " + " · ".join(facts), self._phase()]
        if self.row.thread_id and battle.called_off != "deleted":
            lines.append(self.say("status.thread", thread=f"<#{self.row.thread_id}>"))
        pings = battle.awaited if battle.phase == "challenged" else []
        return Post("\n".join(lines), controls(*self._moves()), pings)

    def ending(self) -> str:
        battle = self.battle
        if battle.result is None:
            blocked = [seat for seat, one in enumerate(battle.contenders) if one.out and battle.called_off == "blocked"]
            return self.say(f"called_off.{battle.called_off}", name=self._names(blocked))
        winners = battle.result.winners
        losers = [seat for seat in battle.result.places if seat not in winners]
        verdict = "panel" if self.terms.judges and battle.result.verdict == "crowd" else battle.result.verdict
        return self.say(f"verdict.{verdict}", winner=self._names(winners), loser=self._names(losers))

    def write_button(self) -> discord.ui.Button[Any]:
        label = self.say("button.enter" if self.battle.is_open_round else "button.write")
        return button(self.row.id, "write", label, self.battle.round)

    def cue(self, cue: Cue, entries: Sequence[Entry], seats: Sequence[Seat]) -> Post | None:
        """None for a cue that events have overtaken."""
        battle = self.battle
        match cue.kind:
            case "turn" if battle.awaited and cue.round == battle.round:
                return Post(self._phase(), controls(self.write_button()), battle.awaited)
            case "verse" if battle.phase == "revealing" and cue.seat in battle.standing:
                return self._verse(next(one for one in entries if (one.seat, one.round) == (cue.seat, cue.round)))
            case "vote" if battle.phase == "voting":
                return Post(self._phase(), controls(*self._ballot()))
            case "ending":
                return self._result(battle.result, entries, seats) if battle.result else Post(self.ending())
        return None

    def closed(self, cue: Cue) -> Post:
        """What is left of a call to write or vote, once its time is over."""
        return Post(self.say(f"closed.{cue.kind}"))

    def _names(self, seats: Sequence[int]) -> str:
        return self._listed([plain(self.name(seat)) for seat in seats])

    def _listed(self, items: Sequence[object]) -> str:
        return say(self.locale, "list_separator").join(map(str, items))

    def _phase(self) -> str:
        battle = self.battle
        if battle.phase == "over":
            return self.ending()
        kind = "open" if battle.is_open_round and battle.phase in ("writing", "voting") else "status"
        text = self.say(
            f"{kind}.{battle.phase}",
            host=f"<@{battle.host}>" if battle.host > 0 else self.say("nameless"),
            awaited=self._listed([f"<@{member}>" for member in battle.awaited]),
            when=format_dt(battle.deadline, "R") if battle.deadline else "",
            entries=len(battle.standing),
            limit=MAX_ENTRANTS,
        )
        if battle.is_open_round and battle.phase == "voting":
            # An entry that was withdrawn or blocked leaves a gap in the numbers.
            gone = [self.label(seat) for seat in battle.lineup if seat not in battle.standing]
            return "\n".join([text, self.say("open.gone", entries=self._listed(gone))]) if gone else text
        in_a_round = self.terms.rounds > 1 and battle.phase not in ("challenged", "voting")
        return f"{self.say('round', round=battle.round)} · {text}" if in_a_round else text

    def _moves(self) -> list[discord.ui.Item[Any]]:
        phase, number = self.battle.phase, self.row.id
        if phase == "over":
            return []
        if phase == "challenged":
            return [button(number, action, self.say(f"button.{action}")) for action in ("accept", "decline")]
        leave = button(
            number, "forfeit", self.say("button.withdraw" if self.battle.is_open_round else "button.forfeit")
        )
        return [*([self.write_button()] if phase == "writing" else self._ballot() if phase == "voting" else []), leave]

    def _ballot(self) -> list[discord.ui.Item[Any]]:
        battle = self.battle
        labels = {position: self.label(seat) for position, seat in enumerate(battle.lineup) if seat in battle.standing}
        if not battle.is_open_round:
            return [button(self.row.id, "vote", self.say("button.vote", name=name), at) for at, name in labels.items()]
        options = [discord.SelectOption(label=label, value=str(position)) for position, label in labels.items()]
        custom_id = f"battle:{self.row.id}:pick:0"
        return [discord.ui.Select(custom_id=custom_id, placeholder=self.say("button.pick"), options=options)]

    def _heading(self, name: str, round: int) -> str:
        return f"{name} · {self.say('round', round=round)}" if self.terms.rounds > 1 else name

    def _verse(self, entry: Entry) -> Post:
        lifted = Scored.model_validate_json(entry.judgement).scorecard.lifted if entry.judgement else []
        lines = [f"**{self._heading(plain(self.label(entry.seat)), entry.round)}**"]
        lines += [f"> {plain(line)}" for line in entry.lines]
        for key, numbers in (("flag.lifted", lifted), ("flag.recycled", entry.recycled)):
            if numbers:
                lines.append(self.say(key, lines=self._listed(numbers)))
        return Post("\n".join(lines), report_view(self.locale))

    def _result(self, result: Result, entries: Sequence[Entry], seats: Sequence[Seat]) -> Post:
        ranking = sorted(result.places, key=result.places.__getitem__)
        if not self.battle.lineup:  # a walkover before any verse was shown
            return Post(self.ending())
        lines = [self.ending(), *(self._placing(result, seats[seat]) for seat in ranking)]
        if not result.rated:
            why = "unrated_bot" if self.terms.format == "bot" else "unrated_panel" if self.terms.judges else "unrated"
            lines.append(self.say(f"result.{why}", voters=self.terms.voters_to_rate))
        podium = [one for seat in ranking[:_PODIUM] for one in entries if one.seat == seat and one.shown]
        scorecards = [self._scorecard(entry, entry.judgement) for entry in podium if entry.judgement]
        if scorecards:
            lines.append(say(self.locale, "score.deaf_to_jokes"))
        return Post("\n".join(lines), scorecards=scorecards)

    def _placing(self, result: Result, seat: Seat) -> str:
        score, votes = self.battle.contenders[seat.seat].score, result.votes[seat.seat]
        facts = [f"`{result.places[seat.seat]}` **{plain(self.name(seat.seat))}**"]
        facts += [self.label(seat.seat)] if self.battle.is_open_round else []
        facts.append(self.say("result.vote" if votes == 1 else "result.votes", votes=votes))
        facts.append(self.say("result.unscored") if score is None else self.say("result.score", score=f"{score:.1f}"))
        facts += [self.say("result.rating", change=f"{seat.rating_change:+}")] if result.rated else []
        return " · ".join(facts)

    def _scorecard(self, entry: Entry, judgement: str) -> tuple[discord.Embed, Card | None]:
        scored = Scored.model_validate_json(judgement)
        text = describe_scorecard(self.locale, scored.scorecard).removesuffix(say(self.locale, "score.deaf_to_jokes"))
        title = self._heading(plain(self.name(entry.seat)), entry.round)
        return discord.Embed(title=title, description=text.strip()), scored.card
