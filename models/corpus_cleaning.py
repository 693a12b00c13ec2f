"""Turn a scraped song into verses of lines that a model can learn from."""

from collections.abc import Callable, Iterable
from importlib import import_module

from models.corpus_drops import Drop, Dropped

_CLEANERS = {"en": "models.corpus_english", "zh": "models.corpus_mandarin"}


def clean_song(
    text: str, language_code: str, dropped: Dropped | None = None, seen: set[str] | None = None
) -> list[list[str]]:
    """Return the song's verses, with capitals and commas kept and each repeated line kept once.

    What is left out is counted in `dropped`. Songs that share a `seen` keep a line once between them.
    """
    dropped, seen = Dropped() if dropped is None else dropped, set() if seen is None else seen
    if language_code not in _CLEANERS:
        raise ValueError(f"no cleaner for language {language_code!r}; choose from {', '.join(_CLEANERS)}")
    # Imported on first use, so that English does not load Mandarin's dictionaries.
    clean_lines: Callable[[str, Dropped], Iterable[str]] = import_module(_CLEANERS[language_code]).clean_lines
    verses: list[list[str]] = [[]]
    for line in clean_lines(text, dropped):
        if not line:
            verses.append([])
            continue
        wording = line.lower().replace(",", "").replace("，", "").replace("'", "").replace(" ", "")
        if wording in seen:
            dropped[Drop.REPEAT] += 1
        else:
            seen.add(wording)
            verses[-1].append(line)
    return [verse for verse in verses if verse]
