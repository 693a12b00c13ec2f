"""Logging that holds no token and no verse text."""

import logging
import re
import traceback

from redis.exceptions import RedisError

_TOKEN_IN_URL = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+")
# Below WARNING these libraries log whole payloads, or a line for every job.
_LIBRARIES = ("aiosqlite", "alembic", "asyncio", "discord", "docket", "jieba", "PIL", "redis", "sqlalchemy")


class PrivateFormatter(logging.Formatter):
    """An exception's message may quote a member's words, so only its type, codes and stack are logged."""

    def format(self, record: logging.LogRecord) -> str:
        line = f"{self.formatTime(record)} {record.levelname} {record.name}: {record.getMessage()}"
        if record.exc_info and record.exc_info[1]:
            line += _describe(record.exc_info[1])
        return _TOKEN_IN_URL.sub(r"\1…", line)


def _describe(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return "".join(map(_describe, error.exceptions))
    if isinstance(error, OSError | RedisError):
        return f" ({type(error).__name__}: {error})"
    codes = [
        f"{name}={getattr(error, name)}" for name in ("status", "code", "sqlite_errorname") if hasattr(error, name)
    ]
    stack = "".join(traceback.format_tb(error.__traceback__))
    cause = f"\nCaused by:{_describe(error.__cause__)}" if error.__cause__ else ""
    return f"\n{stack}{' '.join([type(error).__name__, *codes])}{cause}"


def start_logging(level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PrivateFormatter())
    logging.basicConfig(level=level, handlers=[handler])
    for library in _LIBRARIES:
        logging.getLogger(library).setLevel(logging.WARNING)
    # It repeats every outage that the queue reports.
    logging.getLogger("docket.strikelist").setLevel(logging.ERROR)
    # It warns at every start that voice chat, which the bot does not use, lacks its libraries.
    logging.getLogger("discord.client").addFilter(lambda record: "voice will NOT" not in record.getMessage())
