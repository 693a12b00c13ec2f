"""A channel's schedule, and the verse that it calls for next."""

from datetime import datetime, time
from typing import Literal

from sqlalchemy import String
from sqlalchemy.ext.asyncio import AsyncSession
from sqlalchemy.orm import Mapped, mapped_column

from bot.catalogue import Locale, catalogue, locale_for
from bot.daily.reading import zone_named
from bot.daily.timetable import Timetable
from bot.errors import Objection
from bot.rules import read_settings, rules_in
from bot.store.table import Table
from engine.jobs import VerseJob
from engine.request import Refusal
from models.language import LanguageCode

POST_TIMER, WRITE_TIMER = "daily.post", "daily.write"

BEST_OF = 4
_TRIES_FOR_A_THEME = 2

Pause = Literal["off", "channel_gone", "no_permission", "refused"]


class Schedule(Table):
    """Turning it off keeps the row, which remembers that today has had its post."""

    __tablename__ = "schedules"

    channel_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    guild_id: Mapped[int] = mapped_column(index=True)
    at: Mapped[time]
    zone: Mapped[str]
    weekdays: Mapped[list[int]]
    language: Mapped[LanguageCode | None] = mapped_column(String)
    style: Mapped[str | None]
    locale: Mapped[Locale] = mapped_column(String)
    """The admin's, which decides the language when nothing else does."""
    themes: Mapped[list[str]]
    """The next one first. Empty for the built-in rotation."""
    role_id: Mapped[int | None]
    pause: Mapped[Pause | None] = mapped_column(String)

    due_at: Mapped[datetime] = mapped_column(index=True)
    posts: Mapped[int]
    last_slot: Mapped[datetime | None]

    draft: Mapped[str | None]
    """The next post, written ahead."""
    draft_brief: Mapped[str | None]
    heard: Mapped[list[str] | None]
    """The lines of the latest drafts, which the next keeps away from."""
    rejected_drafts: Mapped[int]
    write_after: Mapped[datetime]

    attempt_at: Mapped[datetime | None]
    """Set before a post is sent and cleared once it is known whether it arrived."""
    attempt_slot: Mapped[datetime | None]

    @property
    def timetable(self) -> Timetable:
        return Timetable(self.at, zone_named(self.zone), frozenset(self.weekdays))


def built_in_themes(locale: Locale) -> list[str]:
    """In the same order in every locale, so that a change of language repeats none."""
    return [catalogue(locale)[key] for key in catalogue("en") if key.startswith("daily_theme.")]


async def next_job(session: AsyncSession, schedule: Schedule) -> VerseJob:
    """The next post's verse under the channel's present rules: a freestyle if its theme cannot be used."""
    rules = rules_in(await read_settings(session, schedule.guild_id), schedule.channel_id)
    language = schedule.language
    if schedule.themes:
        theme = schedule.themes[0]
    else:
        language = language or rules.language_for(schedule.locale)
        rotation = built_in_themes(locale_for(language, rules.script_for(schedule.locale)))
        theme = rotation[(schedule.channel_id + schedule.posts) % len(rotation)]
    usable = schedule.rejected_drafts < _TRIES_FOR_A_THEME and rules.allows(theme)
    options = {"language": language, "style": schedule.style}
    try:
        request = rules.verse_request(schedule.locale, theme=theme if usable else None, **options)
    except (Objection, Refusal):
        request = rules.verse_request(schedule.locale, **options)
    return VerseJob(
        request=request.having_heard(schedule.heard or ()), blocked_words=rules.blocked_words, best_of=BEST_OF
    )


def brief(job: VerseJob) -> str:
    """Everything that a draft depends on. A draft is stale once the schedule's next job has another brief."""
    return job.model_dump_json(exclude={"request": {"seed", "heard"}})
