"""Taking in the worker's scorecards and rebuttals."""

from contextlib import suppress

from bot.battle.ledger import REBUTTAL_ORDER, SCORE_ORDER, Bout, changing, place_order
from bot.battle.rules import THE_BOT, Foul
from bot.battle.tables import Entry
from bot.client import Sixteen
from bot.orders import Order
from engine.jobs import Outcome, Refused, Scored, Verse


def take_outcomes(bot: Sixteen) -> None:
    async def deliver(order: Order, outcome: Outcome) -> None:
        battle_id, seat, round, attempt = map(int, order.subject.split(":"))
        with suppress(Foul):  # the server's data has been deleted
            async with changing(bot, battle_id) as bout:
                phase = "judging" if order.handler == SCORE_ORDER else "answering"
                if (bout.battle.phase, bout.battle.round) != (phase, round):
                    return
                if outcome == Refused(code="late") and attempt == 1:
                    # The time may have run out while the bot itself was down.
                    await place_order(bot, bout, order.handler, order.job, seat, attempt + 1)
                elif order.handler == SCORE_ORDER:
                    await _take_score(bout, seat, outcome)
                else:
                    _take_rebuttal(bout, seat, outcome)

    bot.orders.on(SCORE_ORDER, deliver)
    bot.orders.on(REBUTTAL_ORDER, deliver)


async def _take_score(bout: Bout, seat: int, outcome: Outcome) -> None:
    round = bout.battle.round
    if not isinstance(outcome, Scored):
        bout.battle.judged(seat, round, 0 if outcome == Refused(code="empty_verse") else None)
    elif bout.battle.judged(seat, round, outcome.scorecard.score) and (entry := await bout.entry(seat, round)):
        entry.score, entry.judgement = outcome.scorecard.score, outcome.model_dump_json()


def _take_rebuttal(bout: Bout, seat: int, outcome: Outcome) -> None:
    round = bout.battle.round
    if not isinstance(outcome, Verse):
        bout.battle.call_off("bot_silent")
    elif bout.battle.bot_answered(round):
        key = {"battle_id": bout.row.id, "seat": seat, "round": round}
        bout.session.add(Entry(**key, user_id=THE_BOT, lines=outcome.lines, recycled=[], shown=False))
