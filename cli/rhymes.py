"""`sixteen rhymes`."""

from typing import Annotated

import typer


def rhymes(
    phrase: Annotated[list[str], typer.Argument(help="A word or phrase, in English or Chinese.")],
    explicit: Annotated[bool, typer.Option("--explicit", help="Allow swearing.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the ranked list as JSON.")] = False,
) -> None:
    """Find rhymes for a word or phrase, grouped by syllables, common ones first."""
    from rich.console import Console
    from rich.text import Text

    from engine.lookup import find_rhymes

    found = find_rhymes(" ".join(phrase), explicit)
    if as_json:
        typer.echo(found.model_dump_json())
        return
    console = Console(markup=False, emoji=False, highlight=False)
    classes = f" ({' '.join(found.rhyme_classes)})" if found.rhyme_classes else ""
    console.print(f"{'Rhymes' if found.rhymes else 'No rhymes'} for {found.phrase}{classes}", style="bold")
    for count, group in found.by_syllables().items():
        console.print(f"\n{count} syllable{'s' * (count > 1)}", style="cyan")
        console.print(Text(", ").join(Text(rhyme.text, "bold green" if rhyme.perfect else "") for rhyme in group))
    if console.is_terminal and any(rhyme.perfect for rhyme in found.rhymes):
        console.print("\nPerfect rhymes are in bold.", style="dim")
