"""A timer whose handler takes steps until none is left, never twice at once for one battle or tournament."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from weakref import WeakValueDictionary

from discord.utils import utcnow

from bot.battle.rules import Foul
from bot.client import Sixteen
from bot.dispatcher import set_timer

_LOOK_AGAIN = timedelta(seconds=1)


class Stepper:
    def __init__(self, bot: Sixteen, timer: str, step: Callable[[int], Awaitable[bool]]) -> None:
        self._bot, self._timer, self._step = bot, timer, step
        self._turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        bot.dispatcher.on(timer, self._fire)

    async def _fire(self, subject: str) -> None:
        if (turn := self._turns.get(int(subject))) and turn.locked():
            # A move has set the timer again while posting is under way. Waiting here would hold up other timers.
            async with self._bot.store.begin() as session:
                await set_timer(session, self._timer, subject, utcnow() + _LOOK_AGAIN)
        else:
            await self.advance(int(subject))

    async def advance(self, number: int) -> None:
        """Raises only what may pass, and the timer then tries again."""
        async with self._turns.setdefault(number, asyncio.Lock()):
            with suppress(Foul):  # the server's data has been deleted
                while await self._step(number):
                    pass
