"""Read the screen's word lists, which are in the wordlists folder.

A list has `[category]` headings, `#` comments and entries separated by commas or lines. In an entry:

    {a|b|}   any one of the choices, which may be empty
    <name>   the choices given earlier by a line `name = a|b`
    word~    also its plural
    word+    also its regular -s, -ed, -ing and -in forms
"""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from importlib.resources import files


class Category(IntFlag):
    INNOCENT = auto()  # an ordinary phrase that holds a listed term
    DOUBTFUL = auto()  # innocent from a member, but rap mostly means something else by it
    ON_REQUEST = auto()  # as doubtful, but a fair subject when a member names it
    GROUP = auto()  # names a race, ethnicity, religion or sexuality
    HOSTILE = auto()  # harmless, unless said of a group
    EDGY = auto()
    PROFANE = auto()
    SEXUAL = auto()
    SELF_HARM = auto()
    SLUR = auto()


_BRACE_OR_TEXT = re.compile("[{|}]|[^{|}]+")
_NAMED_CHOICE = re.compile(r"<(\w+)>")
_INFLECTED = re.compile(r"([a-z]+)([~+])")
_DOUBLES_ITS_LAST_LETTER = re.compile("[^aeiou]*[aeiou][^aeiouwxy]")


def read_word_list(language_code: str) -> Iterator[tuple[str, Category]]:
    """Yield every form of every entry with its category."""
    named: dict[str, str] = {}
    category = Category.INNOCENT
    for line in (files("models") / "wordlists" / f"{language_code}.txt").read_text(encoding="utf-8").splitlines():
        line = _NAMED_CHOICE.sub(lambda name: named[name[1]], line.partition("#")[0].strip())
        if line.startswith("["):
            category = Category[line.strip("[]").upper()]
        elif " = " in line:
            name, choices = line.split(" = ")
            named[name] = f"{{{choices}}}"
        else:
            for entry in filter(None, _INFLECTED.sub(_inflect, line).split(",")):
                for form in _expand(entry.strip()):
                    yield form, category


def _inflect(marked: re.Match[str]) -> str:
    word, mark = marked.groups()
    ends_in_y = word[-1] == "y" and word[-2] not in "aeiou"
    plural = word[:-1] + "ies" if ends_in_y else word + ("es" if word.endswith(("s", "x", "ch", "sh")) else "s")
    forms = [word, plural]
    if mark == "+":
        stem = word + word[-1] if _DOUBLES_ITS_LAST_LETTER.fullmatch(word) else word.removesuffix("e")
        forms += [word[:-1] + "ied" if ends_in_y else stem + "ed", stem + "ing", stem + "in"]
    return f"{{{'|'.join(forms)}}}"


def _expand(entry: str) -> list[str]:
    open_choices: list[tuple[list[str], list[str]]] = []  # for each open brace: the forms before it and within it
    forms = [""]
    for piece in _BRACE_OR_TEXT.findall(entry):
        if piece == "{":
            open_choices.append((forms, []))
            forms = [""]
        elif piece == "|":
            open_choices[-1][1].extend(forms)
            forms = [""]
        elif piece == "}":
            before, within = open_choices.pop()
            forms = [start + choice for start in before for choice in within + forms]
        else:
            forms = [form + piece for form in forms]
    if open_choices:
        raise ValueError(f"unclosed brace in the word list entry {entry!r}")
    return forms
