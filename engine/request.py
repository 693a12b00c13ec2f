"""What can be asked of the writer, from a slash command or the command line, and why a request is turned down."""

import re
import secrets
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    ValidationError,
    field_validator,
    model_validator,
)

from models.language import LanguageCode, detect_language, is_han
from models.screen import Rating, has_slur, rate
from models.script import Script, to_simplified
from models.styles import StyleError, Styles, style_name

Rhyme = Literal["loose", "tight", "dense"]
Writer = Literal["hybrid", "lstm", "markov", "flow"]

MIN_BARS, DEFAULT_BARS, MAX_BARS = 2, 8, 32
FREE_SCHEME = "free"  # the flow model plans the verse
MAX_THEME = 100
MAX_OPENING = 400
MAX_OPENING_LINE = 120
MAX_HEARD = 200  # lines

_REASONS = {
    "bad_bars": f"A verse has {MIN_BARS} to {MAX_BARS} bars.",
    "bad_scheme": f"Write the scheme as up to {MAX_BARS} letters, one a line, such as AABB or ABAB, or as free.",
    "blocked_verse": "Every verse for that request held a blocked word.",
    "deadline": "The verse took too long to write. Try fewer bars or a looser rhyme.",
    "no_verse": "No verse fits that request. Try another theme, scheme or opening.",
    "opening_fills_verse": "The opening leaves no bar to write. Ask for more bars or give fewer lines.",
    "opening_language": "The opening is in Chinese, but the verse is to be in English.",
    "opening_line_too_long": f"An opening line has at most {MAX_OPENING_LINE} characters. Separate lines with /.",
    "opening_not_allowed": "The opening holds words that no verse may use.",
    "opening_not_clean": "The opening is not clean, and explicit verses are off.",
    "opening_too_long": f"An opening has at most {MAX_OPENING} characters.",
    "opening_without_words": "Each line of the opening needs a word to rhyme with.",
    "slur": "A theme or opening may not hold a slur.",
    "theme_too_long": f"A theme has at most {MAX_THEME} characters.",
    "unknown_writer": "The writers are hybrid, lstm, markov and flow.",
}


class Refusal(Exception):
    """A request that will not be met. `code` names the reason in the message catalogues; `str()` is plain English."""

    def __init__(self, code: str, reason: str | None = None) -> None:
        super().__init__(reason or _REASONS[code])
        self.code = code


@contextmanager
def refusing_bad_styles() -> Iterator[None]:
    try:
        yield
    except StyleError as error:
        raise Refusal(error.code, str(error)) from error


def style_language(styles: Styles, style: str, asked: str | None) -> LanguageCode:
    """A style writes in one language, which therefore comes before every default."""
    with refusing_bad_styles():
        return styles.manifest(style, asked).language


def visible_text(text: str) -> str:
    """One line of text without control characters, lone surrogates or direction overrides."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    # The zero-width joiner stays, because emoji are built with it.
    kept = (char for char in spaced if char == "\u200d" or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).split())


def allowed_rating(explicit: bool) -> Rating:
    """The strongest language that a verse may hold."""
    return Rating.PROFANE if explicit else Rating.CLEAN


def implied_language(theme: str | None, opening: str | None) -> LanguageCode | None:
    """The language that the member's own words call for. A Latin theme calls for none: it may be a name."""
    if opening and opening.strip():
        return detect_language(opening)
    return "zh" if theme and is_han(theme) else None


def implied_script(theme: str | None, opening: str | None) -> Script | None:
    """One character that only the traditional script uses is enough."""
    typed = f"{theme or ''} {opening or ''}"
    return "traditional" if to_simplified(typed) != typed else None


class VerseRequest(BaseModel):
    """A checked request. Building one raises `Refusal`, and a field given as None takes its default."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    theme: str | None = None
    opening: str | None = None
    language: LanguageCode = Field(
        default_factory=lambda given: implied_language(given.get("theme"), given.get("opening")) or "en"
    )
    script: Script = Field(
        default_factory=lambda given: implied_script(given.get("theme"), given.get("opening")) or "simplified"
    )
    scheme: str = "AABB"
    bars: int = Field(default_factory=lambda given: max(DEFAULT_BARS, len(given.get("scheme", ""))))
    rhyme: Rhyme = "tight"
    writer: Writer = "hybrid"
    style: str | None = None
    explicit: bool = False
    seed: int = Field(default_factory=lambda: secrets.randbits(31), ge=0, lt=2**63)
    heard: tuple[Annotated[str, Field(max_length=MAX_OPENING)], ...] = Field((), max_length=MAX_HEARD)
    """Lines that its audience has had lately, which the verse keeps away from."""

    @property
    def opening_lines(self) -> list[str]:
        return self.opening.split(" / ") if self.opening else []

    def own_lines(self, verse: list[str]) -> list[str]:
        """Those that are not the member's opening."""
        return verse[len(self.opening_lines) :]

    def having_heard(self, lines: Sequence[str]) -> Self:
        """Of these, the latest come last."""
        return self.model_copy(update={"heard": tuple(lines[-MAX_HEARD:])})

    @field_validator("theme")
    @classmethod
    def _check_theme(cls, theme: str) -> str | None:
        if len(theme) > MAX_THEME:
            raise Refusal("theme_too_long")
        theme = visible_text(theme)
        if has_slur(theme):
            raise Refusal("slur")
        return theme or None

    @field_validator("opening")
    @classmethod
    def _check_opening(cls, opening: str) -> str | None:
        lines = [line for part in re.split(r"[/／\r\n]", opening) if (line := visible_text(part))]
        joined = " / ".join(lines)
        if len(joined) > MAX_OPENING:
            raise Refusal("opening_too_long")
        if any(len(line) > MAX_OPENING_LINE for line in lines):
            raise Refusal("opening_line_too_long")
        if has_slur(joined):
            raise Refusal("slur")
        if not all(any(char.isalnum() for char in line) for line in lines):
            raise Refusal("opening_without_words")
        return joined or None

    @field_validator("scheme")
    @classmethod
    def _check_scheme(cls, scheme: str) -> str:
        letters = re.sub(r"[\s,\-/]", "", unicodedata.normalize("NFKC", scheme))
        if not re.fullmatch(f"[A-Za-z]{{1,{MAX_BARS}}}", letters):
            raise Refusal("bad_scheme")
        return FREE_SCHEME if letters.lower() == FREE_SCHEME else letters.upper()

    @field_validator("bars")
    @classmethod
    def _check_bars(cls, bars: int) -> int:
        if not MIN_BARS <= bars <= MAX_BARS:
            raise Refusal("bad_bars")
        return bars

    @field_validator("style")
    @classmethod
    def _check_style(cls, style: str) -> str:
        """Only the name's form: a stored request must still open when its style has been deleted."""
        with refusing_bad_styles():
            return style_name(style)

    @model_validator(mode="after")
    def _check_opening_fits(self) -> Self:
        if self.opening is None:
            return self
        if len(self.opening_lines) >= self.bars:
            raise Refusal("opening_fills_verse")
        if self.language == "en" and is_han(self.opening):
            raise Refusal("opening_language")
        rating = max(rate(line) for line in self.opening_lines)
        if rating > allowed_rating(self.explicit):
            raise Refusal("opening_not_allowed" if rating == Rating.FORBIDDEN else "opening_not_clean")
        return self

    @model_validator(mode="wrap")
    @classmethod
    def _refuse_plainly(cls, fields: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if isinstance(fields, dict):
            fields = {name: value for name, value in fields.items() if value is not None}
        try:
            return validate(fields)
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("writer",):
                raise Refusal("unknown_writer") from None
            raise Refusal("bad_option", f"{first['loc'][0] if first['loc'] else 'request'}: {first['msg']}.") from None
