"""`sixteen corpus`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

corpus = typer.Typer(help="Gather lyrics to train a style on.", no_args_is_help=True, rich_markup_mode=None)


@corpus.command()
def genius(
    artists: Annotated[list[str], Argument(metavar="ARTIST...", help="As Genius spells them.")],
    out: Annotated[Path | None, Option(file_okay=False, help="Default: corpora/ in the data folder.")] = None,
    songs: Annotated[int | None, Option(min=1, help="Only so many of each artist's most viewed.")] = None,
) -> None:
    """Download lyrics with GENIUS_ACCESS_TOKEN. Run it again to resume. The rights to them are yours to check."""
    from cli.extras import needing_extra
    from cli.progress import metered
    from engine.settings import SetupError, load_settings

    settings = load_settings()
    if settings.genius_token is None:
        raise SetupError(
            "GENIUS_ACCESS_TOKEN is not set: make one at https://genius.com/api-clients, and put it in .env."
        )
    with needing_extra("genius"):
        from models.corpus_genius import connect, download_artist
    client = connect(settings.genius_token.get_secret_value(), settings.genius_url)
    with metered() as meter:
        for artist in artists:
            got = download_artist(
                client, artist, out or settings.data_dir / "corpora", songs, partial(meter.progress, artist)
            )
            meter.say(
                f"{got.artist}: {got.new:,} new, {got.before:,} from before, {got.without_lyrics:,} without lyrics, "
                f"in {got.file}"
            )
