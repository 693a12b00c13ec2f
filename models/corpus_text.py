"""Lyrics kept as plain text or as .lrc."""

import re

LONGEST_LINE = 1000  # characters; no bar is near it

_TIME = re.compile(r"[\[<]\d+:\d\d?(?:[.:,]\d+)?[\]>]")
_TAG = re.compile(r"\[([a-z#]+):([^\]]*)\]", re.IGNORECASE)
_TIMED_LINE = re.compile(r"^\s?\[\d+:\d\d", re.MULTILINE)


def is_unbroken(text: str) -> bool:
    """Whether most of the text has lost its line breaks."""
    return 2 * sum(len(line) for line in text.splitlines() if len(line) > LONGEST_LINE) > len(text)


def text_song(text: str, name: str) -> tuple[str, str, str]:
    """(artist, title, lyrics). Timed lines make it .lrc, whatever the file is called."""
    lines = [line.strip() for line in text.strip().splitlines()]
    if _TIMED_LINE.search(text):
        tags = {tag[1].lower(): tag[2].strip() for line in lines if (tag := _TAG.fullmatch(line))}
        sung = [" ".join(_TIME.sub("", line).split()) for line in lines if _TIME.match(line)]
        if 2 * len(sung) > sum(map(bool, lines)) - len(tags):
            return tags.get("ar", ""), tags.get("ti", name), "\n".join(sung)
    if _opens_with_title(lines, name):
        return "", lines[0].lstrip("# "), "\n".join(lines[1:]).strip()
    return "", name, "\n".join(lines)


def _opens_with_title(lines: list[str], name: str) -> bool:
    if len(lines) < 4:
        return False
    stands_alone = not lines[1] and bool(lines[2] and lines[3])
    return stands_alone or lines[0].startswith("#") or lines[0].casefold() == name.casefold()
