"""The `sixteen` command. Each subcommand imports what it needs when it runs, so that none pays for another."""

import typer

from cli.backup import backup
from cli.corpus import corpus
from cli.doctor import doctor
from cli.evaluate import evaluate
from cli.rap import rap
from cli.rhymes import rhymes
from cli.score import score
from cli.serve import bot, serve, worker
from cli.train import train

app = typer.Typer(
    help="Writes and judges rap verses in English and Mandarin, on Discord or here.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (serve, bot, worker, rap, score, rhymes, train, evaluate, doctor, backup):
    app.command()(command)
app.add_typer(corpus, name="corpus")


def main() -> None:
    try:
        app()
    except Exception as error:
        from engine.request import Refusal
        from engine.settings import SetupError
        from models.corpus import CorpusError
        from models.manifest import PackError

        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup):
            cause = cause.exceptions[0]
        if not isinstance(cause, Refusal | SetupError | PackError | CorpusError):
            raise
        raise SystemExit(str(cause)) from None
