"""When a daily verse is due. No Discord and no database."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from itertools import count

# A post due at 23:59 that is held up past midnight is still that day's post, not a backlog.
_GRACE = timedelta(minutes=10)


@dataclass(frozen=True)
class Timetable:
    at: time
    zone: tzinfo
    weekdays: frozenset[int]
    """Monday is 0."""

    def day_of(self, instant: datetime) -> date:
        return instant.astimezone(self.zone).date()

    def slot_on(self, day: date) -> datetime:
        """A time that comes twice is taken the first time. One that the clocks skip moves on, within its day."""
        local = datetime.combine(day, self.at, self.zone)
        slot = local.astimezone(UTC)
        return slot if self.day_of(slot) == day else local.replace(fold=1).astimezone(UTC)

    def next_slot(self, now: datetime, last_slot: datetime | None, *, catch_up: bool) -> datetime:
        """The slot to fill next, never on a day that has had its post. With `catch_up` it may be earlier today."""
        first = self.day_of(now - _GRACE)
        if last_slot is not None:
            first = max(first, self.day_of(last_slot) + timedelta(days=1))
        days = (first + timedelta(days=ahead) for ahead in count())
        slots = (self.slot_on(day) for day in days if day.weekday() in self.weekdays)
        if catch_up:
            return next(slot for slot in slots if slot >= now - _GRACE or self.day_of(slot) == self.day_of(now))
        return next(slot for slot in slots if slot >= now.replace(second=0, microsecond=0))
