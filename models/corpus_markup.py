"""Remove what scrapers and transcribers leave around lyrics in any language."""

import html
import re
import unicodedata

from models.corpus_drops import Drop, Dropped

MASK = "\ufffd"  # stands where a word was masked, unheard or garbled; its line is dropped

_SECTION = (
    r"(?:(?:pre|post)[- ]?)?(?:intro|outro|verse|chorus|hook|bridge|refrain|interlude|breakdown|skit|instrumental)"
)
_HEADING = re.compile(
    rf"\W*(?:(?:repeat|end of|first|second|third|last|1st|2nd|3rd) )?"
    rf"(?:{_SECTION}s?|repeat|part(?= *[\dIV]+\b)|主歌|副歌|间奏|前奏|桥段)"
    r"[ #]*(?:\d+|one|two|three|four|five|six|[IV]+|[AB])?\b *"
    r"(?:$|[-:(\[{*+].*|(?:x ?\d|\d ?x|repeat|till?\b|until|w/).*)",
    re.IGNORECASE,
)
_TYPOGRAPHY = {
    **dict.fromkeys("‘’‚‛`´′ʼ\x91\x92", "'"),
    **dict.fromkeys("“”„\x93\x94", '"'),
    **dict.fromkeys("–—―\x96\x97", " - "),
    **dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\xad\ufe0f", ""),
    **dict.fromkeys("【〖〔", "["),
    **dict.fromkeys("】〗〕", "]"),
    **dict(zip("аеорсухіѕАВЕКМНОРСТХ", "aeopcyxisABEKMHOPCTX", strict=True)),
    "\t": " ",
    "\x85": " ",
}
_ODD_CHARACTER = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
_HTML_TAG = re.compile(r"</?(?:p|br|i|b|em|div|span|pre)\b[^<>\n]{0,80}>\n?")
_GENIUS_TITLE = re.compile(r"\A[^\n]{0,300}? Lyrics(?=[\[\n(\"'A-Z])")
_GENIUS_ADVERT = re.compile(r"You might also like|See [^\n]{1,40} LiveGet tickets as low as \$\d+")
_GENIUS_FOOTER = re.compile(r"(?:\d[\d.]{0,6}K?)?Embed(?:Share.{0,40})?$", re.MULTILINE)
_UNHEARD = re.compile(
    r"[(\[{][ .*]*(?:\?[? ]*|unintelligible|inaudible|incomprehensible|censored|bleep)[ .*]*[)\]}]"
    r"|(?<![\w?!])\?{2,}|\?\?+(?= [a-z])|__+",
    re.IGNORECASE,
)
_SQUARE_LINE = re.compile(r"^ *\[(?!\d+:\d)[^\[\]]{0,200}\](?: *[-+:]? *[(\[{][^\n]*[)\]}])? *$", re.MULTILINE)
# An ad-lib broken over lines is short; an unclosed bracket must not swallow the verse after it.
_BRACKETS = re.compile(
    r"\([^()\n]*(?:\n[^()\n]{0,40}){0,2}\)|\[[^\[\]\n]*(?:\n[^\[\]\n]{0,40}){0,6}\]|\{[^{}\n]*\}|<[^<>\n]*>"
)
_STRAY_BRACKET = re.compile(r"^[^\[\n]*\]|[(\[{].*", re.MULTILINE)
_STAGE_DIRECTION = re.compile(r"(?<![\w*])\*[A-Za-z\"][^*\n]+\*(?![\w*])")
_REPEAT_MARK = re.compile(r"(?<![a-z\d])(?:repeat )?(?:[x×*] ?\d\d?|\d\d? ?[x×])\W*$", re.IGNORECASE)
_MASKED = re.compile(rf"[{MASK}*\x80-\x9f×]|[A-Za-z][#@][A-Za-z#@$%]|(?<![A-Za-z])[a-zA-Z]?(?:xx|XX)|\b(?:shxt|fxck)")
_CONTACT = re.compile(r"https?:|www\.|\.com\b|@")


def strip_markup(text: str, dropped: Dropped) -> list[str]:
    """Return the lines without headings, brackets and masked lines; an empty line separates verses."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    written = sum(bool(line.strip()) for line in text.split("\n"))
    text = _HTML_TAG.sub("\n", html.unescape(text))
    text = unicodedata.normalize("NFKC", _ODD_CHARACTER.sub(lambda found: _TYPOGRAPHY[found[0]], text))
    if "Embed" in text:
        text = _GENIUS_FOOTER.sub("", text)
    text = _GENIUS_ADVERT.sub("", _GENIUS_TITLE.sub("", text))
    text = _SQUARE_LINE.sub("", _UNHEARD.sub(MASK, text))
    lines = text.split("\n")
    if not any(line.strip() for line in lines[1::2]):  # double-spaced, so a blank line ends no verse
        lines = lines[::2]
    # A tab keeps a line that holds nothing but an ad-lib apart from a blank line.
    text = "\n".join(line and line + "\t" for line in map(_blank_heading, lines))
    text = _BRACKETS.sub(" ", _BRACKETS.sub(" ", text))  # twice, for brackets within brackets
    text = _STAGE_DIRECTION.sub(" ", _STRAY_BRACKET.sub(" ", text))
    kept = []
    for line in text.split("\n"):
        words = _REPEAT_MARK.sub("", line).strip()
        written -= bool(words)
        if _MASKED.search(words) or _CONTACT.search(words):
            dropped[Drop.MASKED] += 1
        elif words or not line:
            kept.append(words)
    dropped[Drop.MARKUP] += max(0, written)
    return kept


def _blank_heading(line: str) -> str:
    line = line.strip()
    return "" if _HEADING.fullmatch(line) else line
