"""`sixteen rap`."""

import json
import time
from collections import defaultdict
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

if TYPE_CHECKING:
    from cli.cores import Cores
    from engine.request import VerseRequest
    from models.language import LanguageCode


def rap(
    theme: Annotated[str | None, Option(help="What the verse is about. Without one it is a freestyle.")] = None,
    language: Annotated[str | None, Option(metavar="en|zh", help="Default: zh for a Chinese theme, else en.")] = None,
    bars: Annotated[int | None, Option(help="How many lines, 2 to 32. Default: 8.")] = None,
    scheme: Annotated[str | None, Option(help="Which lines rhyme, in letters, or free. Default: AABB.")] = None,
    rhyme: Annotated[str | None, Option(metavar="loose|tight|dense", help="Default: tight.")] = None,
    writer: Annotated[str | None, Option(metavar="hybrid|lstm|markov|flow", help="Default: hybrid.")] = None,
    style: Annotated[str | None, Option(metavar="NAME", help="One that `sixteen train` has made.")] = None,
    opening: Annotated[str | None, Option(help="Your own first lines, separated by /.")] = None,
    explicit: Annotated[bool, Option("--explicit", help="Allow swearing.")] = False,
    script: Annotated[str | None, Option(metavar="simplified|traditional", help="Default: the theme's.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same verse.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the resolved request, `lines` and `ms`.")] = False,
    batch: Annotated[
        typer.FileBinaryRead | None,
        Option(metavar="FILE", help="One JSON request a line; - is standard input. Other options are its defaults."),
    ] = None,
) -> None:
    """Write a verse."""
    from cli.cores import Cores

    cores = Cores()
    from engine.request import Refusal

    options: dict[str, Any] = {
        **{"theme": theme, "language": language, "bars": bars, "scheme": scheme, "rhyme": rhyme, "writer": writer},
        **{"style": style, "opening": opening, "explicit": explicit, "script": script, "seed": seed},
    }
    if batch is not None:
        heard: defaultdict[tuple[str | None, str], list[str]] = defaultdict(list)
        for row in filter(bytes.strip, batch):
            try:
                request = _request(options | _fields(row))
                earlier = heard[request.theme, request.language]
                # A seed asks for one verse, whatever came before it.
                is_free = request.model_fields_set.isdisjoint(("seed", "heard"))
                answer = _timed(request.having_heard(earlier) if is_free else request, cores)
                earlier += request.own_lines(answer["lines"])
            except Refusal as refusal:
                answer = {"error": str(refusal)}
            typer.echo(json.dumps(answer, ensure_ascii=False))
    elif as_json:
        typer.echo(json.dumps(_timed(_request(options), cores), ensure_ascii=False))
    else:
        typer.echo("\n".join(_write(_request(options), cores)))


def _request(fields: dict[str, Any]) -> "VerseRequest":
    from engine.request import VerseRequest, style_language
    from models.styles import Styles

    if isinstance(style := fields["style"], str):
        fields = fields | {"language": style_language(Styles.configured(), style, fields["language"])}
    return VerseRequest.model_validate(fields)


def _fields(row: bytes) -> dict[str, Any]:
    from pydantic import TypeAdapter, ValidationError

    from engine.request import Refusal

    try:
        return TypeAdapter(dict[str, Any]).validate_json(row.decode("utf-8-sig"))
    except (UnicodeDecodeError, ValidationError):
        raise Refusal("bad_option", 'Each line must be a JSON object in UTF-8, such as {"theme": "coffee"}.') from None


def _write(request: "VerseRequest", cores: "Cores") -> list[str]:
    from engine.verse import write_verse

    cores.take_free()
    return write_verse(request)


@cache
def _load_models(language: "LanguageCode", cores: "Cores") -> None:
    from engine.verse import warm_up

    cores.take_free()
    warm_up(language)


def _timed(request: "VerseRequest", cores: "Cores") -> dict[str, Any]:
    from engine.request import refusing_bad_styles
    from models.pack import load_pack

    _load_models(request.language, cores)
    with refusing_bad_styles():
        load_pack(request.language, request.style)
    started = time.perf_counter()
    lines = _write(request, cores)
    return request.model_dump() | {"lines": lines, "ms": round(1000 * (time.perf_counter() - started), 1)}
