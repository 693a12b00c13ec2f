from datetime import datetime, time, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.catalogue import catalogue
from bot.daily.reading import read_time, read_weekdays, read_zone, suggest_zones, zone_named
from bot.errors import Objection

TIMES = {
    "09:00": ["9am", "9 AM", "9 a.m.", "09", "9:00", "0900", "at 9 in the morning", "早上9点", "上午九點", "9点", "9h"],
    "09:30": ["9:30", "9：30", "９：３０", "9.30am", "930am", "9点半", "九点三十分", "9h30", "09:30:00"],
    "21:00": ["9pm", "21", "晚上9点", "晚上九點鐘", "每天晚上9点整", "9 at night", "晚上21点", "9 o'clock pm"],
    "21:30": ["21:30", "9:30 PM", "21:30pm", "晚上9:30", "二十一点半", "PM 9:30"],
    "00:00": ["12am", "midnight", "0:00", "24:00", "晚上12点", "凌晨12点", "零点", "12 midnight"],
    "12:00": ["12pm", "noon", "中午", "中午12点", "12:00", "下午12点"],
    "13:00": ["中午1点", "下午一点"],
    "02:05": ["凌晨两点零五分", "2:05"],
    "15:15": ["下午三点一刻"],
    "01:00": ["晚上1点", "1 at night"],
}


def test_times_as_people_type_them():
    for meant, spellings in TIMES.items():
        assert {typed: read_time(typed) for typed in spellings} == dict.fromkeys(spellings, time.fromisoformat(meant))


@pytest.mark.parametrize(
    ("cause", "spellings"),
    [
        ("morning_or_evening", ["9", "12", "7 o'clock"]),
        ("out_of_range", ["25:00", "9:60", "九十点"]),
        ("contradicts", ["13am", "上午15点", "上午12点", "0pm"]),
        ("no_hour", ["morning", "晚上", " "]),
        ("unreadable", ["soon", "9am EST", "9:5", "9am 9pm", "早上9点pm", "十十点"]),
    ],
)
def test_an_unclear_time_names_its_cause(cause, spellings):
    for typed in spellings:
        with pytest.raises(Objection, match=cause):
            read_time(typed)


def test_zones_by_name_city_or_offset():
    for zone, spellings in {
        "America/New_York": ["America/New_York", "new york", "NEW_YORK", "Eastern time", "紐約"],
        "Asia/Shanghai": ["asia/shanghai", "Beijing", "北京时间"],
        "Asia/Taipei": ["臺北", "Taiwan"],
        "Australia/Lord_Howe": ["lord howe"],
        "UTC": ["utc", "GMT"],
        "UTC+08:00": ["UTC+8", "gmt +08:00", "+0800"],
    }.items():
        assert {read_zone(typed) for typed in spellings} == {zone}
    assert zone_named(read_zone("UTC-3:30")).utcoffset(datetime(2027, 1, 1)) == -timedelta(hours=3, minutes=30)


@pytest.mark.parametrize("typed", ["EST", "CST", "Etc/GMT+8", "York", "UTC+15", "America", " "])
def test_an_unclear_zone_is_refused(typed):
    with pytest.raises(Objection, match="zone_unknown"):
        read_zone(typed)


def test_every_suggested_zone_is_taken_as_itself():
    assert suggest_zones("shang") == ["Asia/Shanghai"]
    for zone in suggest_zones(""):
        assert read_zone(zone) == zone and zone_named(zone)


def test_days_as_people_type_them():
    for meant, spellings in {
        (0, 1, 2, 3, 4): ["weekdays", "Mon-Fri", "monday to friday", "周一到周五", "週一至五", "工作日", "mon – fri"],
        (0, 2, 4): [
            "Mon, Wed, Fri",
            "mondays, wednesdays and fridays",
            "mo/we/fr",
            "每周一三五",
            "星期一、星期三、星期五",
        ],
        (5, 6): ["weekends", "週末", "Sat & Sun", "周六和周日", "礼拜六，礼拜天"],
        (0, 4, 5, 6): ["fri-mon"],
        (1, 3): ["tues, thurs"],
        (0, 1, 2, 3, 4, 5, 6): ["every day", "每天"],
    }.items():
        assert {typed: read_weekdays(typed) for typed in spellings} == dict.fromkeys(spellings, frozenset(meant))


@pytest.mark.parametrize("typed", ["s", "1,2", "not monday", "mon-", ",", "🍕"])
def test_unclear_days_are_refused(typed):
    with pytest.raises(Objection, match="days_unreadable"):
        read_weekdays(typed)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text(max_size=20) | st.text("0129:.：+-apm点半十零两晚上周一到utc", max_size=8))
def test_any_text_is_read_or_refused_by_name(typed):
    for read in (read_time, read_weekdays, lambda text: zone_named(read_zone(text))):
        try:
            assert read(typed) is not None
        except Objection as objection:
            assert objection.key in catalogue("en")
