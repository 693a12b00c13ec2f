"""The jobs that workers take and the outcomes they send back. Both travel as JSON."""

from typing import Annotated, ClassVar, Literal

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
    best_of: int = 1
    card: bool = False
    title: str = ""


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


Job = VerseJob | ScoreJob | RhymesJob
Outcome = Verse | Scored | Rhymed | Refused

JOB: TypeAdapter[Job] = TypeAdapter(Annotated[Job, Field(discriminator="kind")])
OUTCOME: TypeAdapter[Outcome] = TypeAdapter(Annotated[Outcome, Field(discriminator="kind")])
