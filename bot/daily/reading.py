"""Times, time zones and days of the week as people type them. What is unclear raises an `Objection` that says why."""

import re
import unicodedata
from datetime import datetime, time, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import cn2an

from bot.errors import Objection
from models.script import to_simplified

EVERY_DAY = frozenset(range(7))

# For each part of the day, the hours of the 24-hour clock that it can mean.
_PERIODS = {
    name: hours
    for names, hours in {
        "am morning inthemorning": range(12),
        "pm": range(12, 24),
        "afternoon intheafternoon 下午 午后": range(12, 20),
        "evening intheevening 傍晚 黄昏": range(16, 24),
        "night atnight tonight 晚上 晚 晚间 夜里 夜间 夜晚 深夜 半夜 午夜": (*range(17, 24), *range(5)),
        "凌晨": range(7),
        "早上 早 早晨 清晨 上午": range(1, 12),
        "noon midday 中午 正午": range(11, 15),
        "midnight": range(1),
    }.items()
    for name in names.split()
}
_NAMED_HOURS = {"noon": 12, "midday": 12, "中午": 12, "正午": 12, "midnight": 0, "午夜": 0, "半夜": 0}
_NAMED_MINUTES = {"半": 30, "一刻": 15, "三刻": 45}
_PERIOD = "|".join(_PERIODS)
_NUMERAL = "[零〇一二两三四五六七八九十]{1,3}"
_TIME = re.compile(
    rf"""(?:at|every(?:day)?(?:at)?|每天|每日|每)?(?P<before>{_PERIOD})?(?:at)?
    (?: (?P<hour>[0-9]{{1,2}}?)(?:[:.h]?(?P<minute>[0-9]{{2}})(?::00)?|(?P<mark>h|o['’]?clock))?
      | (?P<shi>[0-9]{{1,2}}|{_NUMERAL})[点时](?:[整钟]|(?P<fen>半|一刻|三刻|[0-9]{{1,2}}|{_NUMERAL})[分钟]?)?
    )?(?P<after>{_PERIOD})?""",
    re.VERBOSE,
)

_REGIONS = ("Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
# Places that the time zone database does not name, or not in Chinese. These also lead the suggestions.
_PLACES = {
    "America/New_York": "eastern 纽约 美东",
    "America/Chicago": "central 芝加哥",
    "America/Denver": "mountain 丹佛",
    "America/Los_Angeles": "pacific 洛杉矶 旧金山 美西",
    "America/Toronto": "多伦多",
    "America/Vancouver": "温哥华",
    "Europe/London": "uk 伦敦",
    "Europe/Paris": "巴黎",
    "Europe/Berlin": "柏林",
    "Asia/Kolkata": "india delhi mumbai 印度",
    "Asia/Shanghai": "china beijing 中国 北京 上海 广州 深圳 成都",
    "Asia/Taipei": "taiwan 台北 台湾",
    "Asia/Hong_Kong": "香港",
    "Asia/Macau": "澳门",
    "Asia/Singapore": "新加坡",
    "Asia/Kuala_Lumpur": "malaysia 吉隆坡 马来西亚",
    "Asia/Tokyo": "japan 东京 日本",
    "Asia/Seoul": "korea 首尔",
    "Australia/Sydney": "悉尼 雪梨",
    "Australia/Melbourne": "墨尔本",
    "UTC": "gmt",
}
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])(0?[0-9]|1[0-4])(?::?(00|30|45))?")

_ENGLISH_DAYS = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays")
_CHINESE_DAYS = dict(zip("一二三四五六日", range(7), strict=True)) | {"天": 6}
_DAY_GROUPS = {
    r"every ?day|daily|all|每天|每日": " mon-sun ",
    r"weekdays?|工作日|平日": " mon-fri ",
    r"weekends?|周末": " sat-sun ",
    r"\b(?:to|through|thru)\b|[到至~–—]": "-",
    r"\b(?:and|every|on)\b|每|周|星期|礼拜|[和及,、;/&+.。]": " ",
}


def _fold(typed: str) -> str:
    return to_simplified(unicodedata.normalize("NFKC", typed)).casefold()


def read_time(typed: str) -> time:
    found = _TIME.fullmatch(re.sub(r"([ap])\.m\.?", r"\1m", re.sub(r"\s", "", _fold(typed))))
    if found is None or (found["before"] and found["after"]):
        raise Objection("daily.time.unreadable")
    period = found["before"] or found["after"]
    hour_typed, minute_typed = found["hour"] or found["shi"], found["minute"] or found["fen"] or "0"
    if hour_typed is None:
        if period not in _NAMED_HOURS:
            raise Objection("daily.time.no_hour")
        return time(_NAMED_HOURS[period])
    hour, minute = _number(hour_typed), _NAMED_MINUTES.get(minute_typed) or _number(minute_typed)
    if hour > 24 or minute > 59:
        raise Objection("daily.time.out_of_range")
    if period is None:
        if re.fullmatch(r"[1-9]|1[0-2]", hour_typed) and not (found["minute"] or found["shi"] or found["mark"] == "h"):
            raise Objection("daily.time.morning_or_evening", hour=hour)
        return time(hour % 24, minute)
    candidates = (hour % 12, hour % 12 + 12) if 1 <= hour <= 12 else (hour % 24,)
    for candidate in candidates:
        if candidate in _PERIODS[period]:
            return time(candidate, minute)
    raise Objection("daily.time.contradicts")


def _number(typed: str) -> int:
    try:
        return int(typed if typed.isascii() else cn2an.cn2an(typed, "smart"))
    except ValueError:
        raise Objection("daily.time.unreadable") from None


def _place(typed: str) -> str:
    return re.sub(r"[\s_]|(time|时间)$", "", _fold(typed).strip())


@cache
def _zone_names() -> dict[str, list[str]]:
    """The ways to call each zone. Abbreviations such as EST are left out: they ignore daylight saving."""
    regional = sorted(zone for zone in available_timezones() if zone.partition("/")[0] in (*_REGIONS, "US", "Canada"))
    return {
        zone: [_place(zone), _place(zone.rpartition("/")[2]), *_PLACES.get(zone, "").split()]
        for zone in (*_PLACES, *regional)
    }


def suggest_zones(typed: str) -> list[str]:
    place = _place(typed)
    if offset := _OFFSET.fullmatch(place):
        return [f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}"]
    matching = [zone for zone, names in _zone_names().items() if any(place in name for name in names)]
    return sorted(matching, key=lambda zone: place not in _zone_names()[zone])


def read_zone(typed: str) -> str:
    """A name that `zone_named` takes."""
    place, suggestions = _place(typed), suggest_zones(typed)
    if _OFFSET.fullmatch(place) or (suggestions and place in _zone_names()[suggestions[0]]):
        return suggestions[0]
    raise Objection("daily.zone_unknown")


def zone_named(name: str) -> tzinfo:
    offset = datetime.strptime(name, "UTC%z").tzinfo if name.startswith(("UTC+", "UTC-")) else None
    return offset or ZoneInfo(name)


def read_weekdays(typed: str) -> frozenset[int]:
    text = _fold(typed)
    for pattern, replacement in _DAY_GROUPS.items():
        text = re.sub(pattern, replacement, text)
    days: set[int] = set()
    for first, last, stray in re.findall(r"([a-z]+|\w)(?:\s*-\s*([a-z]+|\w))?|(\S)", text):
        start, end = _weekday(first or stray), _weekday(last or first)
        days.update((start + ahead) % 7 for ahead in range((end - start) % 7 + 1))
    if not days:
        raise Objection("daily.days_unreadable")
    return frozenset(days)


def _weekday(word: str) -> int:
    if word in _CHINESE_DAYS:
        return _CHINESE_DAYS[word]
    for day, name in enumerate(_ENGLISH_DAYS):
        if len(word) >= 2 and name.startswith(word):
            return day
    raise Objection("daily.days_unreadable")
