from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.daily.reading import EVERY_DAY
from bot.daily.timetable import Timetable

YEAR = [date(2027, 1, 1) + timedelta(days=ahead) for ahead in range(365)]


@pytest.mark.parametrize("zone", ["America/New_York", "Australia/Lord_Howe", "America/Santiago", "America/Nuuk"])
def test_every_half_hour_of_the_night_has_one_slot_on_each_day_of_the_year(zone):
    for at in (time(hour, minute) for hour in (23, 0, 1, 2, 3) for minute in (0, 30)):
        timetable = Timetable(at, ZoneInfo(zone), EVERY_DAY)
        slots = [timetable.slot_on(YEAR[0])]
        while len(slots) < len(YEAR):
            slots.append(timetable.next_slot(slots[-1], slots[-1], catch_up=True))

        assert [timetable.day_of(slot) for slot in slots] == YEAR
        assert sum(slot.astimezone(timetable.zone).time() != at for slot in slots) <= 1


def test_only_the_chosen_weekdays_have_slots():
    weekends = Timetable(time(9), UTC, frozenset({5, 6}))

    assert weekends.next_slot(datetime(2027, 1, 4, 12, tzinfo=UTC), None, catch_up=True).day == 9


def test_a_post_held_up_just_past_midnight_is_not_lost():
    timetable = Timetable(time(23, 59), UTC, EVERY_DAY)
    midnight = datetime(2027, 1, 5, tzinfo=UTC)

    assert timetable.next_slot(midnight + timedelta(minutes=2), None, catch_up=True).day == 4
    assert timetable.next_slot(midnight + timedelta(hours=1), None, catch_up=True).day == 5
