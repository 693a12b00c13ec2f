"""A season as CSV files that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence

from bot.battle.records import Standing
from bot.battle.rules import Battle
from bot.battle.tables import BattleRow

_BATTLE = ("battle", "ended_utc", "tournament", "format", "theme", "verdict", "rated")
_RESULTS = (*_BATTLE, "place", "member_id", "name", "votes", "score")
_TABLE = ("rank", "member_id", "name", "rating", "won", "lost", "drawn")


def as_text(cell: str) -> str:
    """An apostrophe goes before whatever a spreadsheet could take for a formula, a number, a date or a truth value."""
    is_words = cell[:1].isalpha() and not any(map(str.isdigit, cell)) and cell.casefold() not in ("true", "false")
    return cell if is_words or not cell else f"'{cell}"


def season_files(rows: Sequence[BattleRow], table: Sequence[Standing]) -> dict[str, bytes]:
    """`results` has a row for each contender of each decided battle, and `table` one for each rated member."""
    results = []
    names: dict[int, str] = {}
    for row in rows:
        battle = Battle.model_validate(row.state)
        names |= {contender.member: contender.name for contender in battle.contenders}
        if (result := battle.result) and row.ended_at:
            about = [row.id, f"{row.ended_at:%Y-%m-%d %H:%M}", row.tournament_id, battle.terms.format]
            about += [as_text(battle.terms.theme or ""), result.verdict, int(result.rated)]
            for seat, place in sorted(result.places.items(), key=lambda placing: placing[1]):
                one = battle.contenders[seat]
                results.append([*about, place, _id(one.member), as_text(one.name), result.votes[seat], one.score])
    standings = [
        [one.rank, _id(one.user_id), as_text(names.get(one.user_id, "")), one.points, one.wins, one.losses, one.draws]
        for one in table
    ]
    return {"results": _csv([_RESULTS, *results]), "table": _csv([_TABLE, *standings])}


def _id(member: int) -> str:
    """As a number, an id would lose its last digits."""
    return as_text(str(member)) if member > 0 else ""


def _csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    # Without the mark, Excel reads Chinese names in the computer's own code page.
    return text.getvalue().encode("utf-8-sig")
