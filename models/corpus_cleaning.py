"""Turn a scraped song into verses of lines that a model can learn from."""

from collections.abc import Callable, Iterable
from importlib import import_module

_CLEANERS = {"en": "models.corpus_english", "zh": "models.corpus_mandarin"}


def clean_song(text: str, language_code: str) -> list[list[str]]:
    """Return the song's verses, with capitals and commas kept and each repeated line kept once."""
    if language_code not in _CLEANERS:
        raise ValueError(f"no cleaner for language {language_code!r}; choose from {', '.join(_CLEANERS)}")
    # Imported on first use, so that English does not load Mandarin's dictionaries.
    clean_lines: Callable[[str], Iterable[str]] = import_module(_CLEANERS[language_code]).clean_lines
    verses: list[list[str]] = [[]]
    seen: set[str] = set()
    for line in clean_lines(text):
        if not line:
            verses.append([])
            continue
        wording = line.lower().replace(",", "").replace("，", "").replace("'", "").replace(" ", "")
        if wording not in seen:
            seen.add(wording)
            verses[-1].append(line)
    return [verse for verse in verses if verse]
