"""The jobs that workers take and the outcomes they send back. Both travel as JSON."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from engine.request import VerseRequest
from engine.scorecard import Card, RhymeList, Scorecard

Lane = Literal["verses", "short"]


class Picture(Card):
    """A card that survives JSON."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class Payload(BaseModel):
    model_config = ConfigDict(frozen=True)


class VerseJob(Payload):
    lane: ClassVar[Lane] = "verses"
    kind: Literal["verse"] = "verse"
    request: VerseRequest
    blocked_words: tuple[str, ...] = ()
    card: bool = False
    title: str = ""
    best_of: int = 1
    """Each of these is written in a turn of its own, so that nobody waits for more than one."""
    best_so_far: list[str] = []

    def next_round(self, best: list[str]) -> Self:
        request = self.request.model_copy(update={"seed": self.request.seed + 1})
        return self.model_copy(update={"request": request, "best_of": self.best_of - 1, "best_so_far": best})


class RebuttalJob(Payload):
    lane: ClassVar[Lane] = "verses"
    kind: Literal["rebuttal"] = "rebuttal"
    request: VerseRequest
    opponent: str
    their_lines: list[str]
    blocked_words: tuple[str, ...] = ()


class ScoreJob(Payload):
    lane: ClassVar[Lane] = "short"
    kind: Literal["score"] = "score"
    lines: list[str]
    theme: str | None = None
    card: bool = False


class RhymesJob(Payload):
    lane: ClassVar[Lane] = "short"
    kind: Literal["rhymes"] = "rhymes"
    phrase: str
    explicit: bool = False
    traditional: bool = False
    blocked_words: tuple[str, ...] = ()


class Slot(Payload):
    """A place in a bracket. One with no seed is a bye, or is not filled yet."""

    name: str = ""
    seed: int | None = None
    lost: bool = False


class BracketJob(Payload):
    lane: ClassVar[Lane] = "short"
    kind: Literal["bracket"] = "bracket"
    headings: list[str]
    columns: list[list[Slot]]
    """Each is half as long as the one before it, down to the champion's one slot."""
    nameless: str
    """Stands for a name of which the font can draw nothing."""
    traditional: bool
    alt: str


class Drawn(Payload):
    kind: Literal["drawn"] = "drawn"
    picture: Picture


class Verse(Payload):
    kind: Literal["verse"] = "verse"
    lines: list[str]
    card: Picture | None = None


class Scored(Payload):
    kind: Literal["scored"] = "scored"
    scorecard: Scorecard
    card: Picture | None = None


class Rhymed(Payload):
    kind: Literal["rhymed"] = "rhymed"
    found: RhymeList


class Refused(Payload):
    """The job gave no result. The catalogues explain each `code` under `refusal`."""

    kind: Literal["refused"] = "refused"
    code: str


Job = VerseJob | RebuttalJob | ScoreJob | RhymesJob | BracketJob
Outcome = Verse | Scored | Rhymed | Drawn | Refused

JOB: TypeAdapter[Job] = TypeAdapter(Annotated[Job, Field(discriminator="kind")])
OUTCOME: TypeAdapter[Outcome] = TypeAdapter(Annotated[Outcome, Field(discriminator="kind")])
