"""A verse as a picture, with each rhyme family in its own colour."""

import io
from collections.abc import Iterable
from itertools import groupby
from string import ascii_letters

from PIL import Image, ImageDraw

from engine.card_type import Glyph, Typeface, balanced_wrap, typeface, wrap
from engine.marking import mark_verse
from engine.request import visible_text
from engine.scorecard import NO_LETTER, Card, MarkedLine, MarkedVerse, Scorecard
from models.script import is_traditional, to_script

# Paul Tol's "light" scheme, made to stay distinct for colour-blind readers behind black text.
# In this order, neighbours differ in lightness or along blue and yellow, which such readers see.
FAMILY_COLOURS = ("#EEDD88", "#77AADD", "#EE8866", "#99DDFF", "#AAAA00", "#44BB99", "#BBCC33", "#FFAABB")

_PAPER, _INK, _FAINT, _RULE = "#16181D", "#F4F4F2", "#9AA0AB", "#343842"
_WIDTH, _MARGIN, _GUTTER = 900, 28, 52
_TEXT_WIDTH = _WIDTH - 2 * _MARGIN - _GUTTER - 36  # the syllable count takes the rest
_TEXT_SIZES = (35, 32, 30)  # 14 to 12 points on a phone that is 360 points wide
_SMALL_SIZE = 25
_ROW, _LINE_GAP, _INDENT = 50, 8, 30
_HEADER = 76
_LONGEST_ALT = 1024
_SHADES = 8  # steps of smoothing between a letter and what is behind it

_ALT = {
    "en": ("Verse card. ", "Score {score} of 100. ", "Rhyme scheme {scheme}. ", "{letter}: {words}. ", ", "),
    "zh": ("歌词卡。", "得分 {score}，满分 100。", "韵式 {scheme}。", "{letter}：{words}。", "、"),
}


def draw_card(verse: MarkedVerse | str | Iterable[str], title: str | None = None) -> Card:
    """The card of a `Scorecard`, with its score, or of plain lines, which need no trained model."""
    marked = verse if isinstance(verse, MarkedVerse) else mark_verse(verse)
    title = visible_text(title or "")
    score = f"{marked.score:.0f}" if isinstance(marked, Scorecard) else ""
    traditional = is_traditional("".join(line.text for line in marked.lines))
    text, small = _roomiest_typeface(marked, traditional), typeface(_SMALL_SIZE, traditional)
    rows = [balanced_wrap(line.text, text, _TEXT_WIDTH, _INDENT) for line in marked.lines]
    top = _MARGIN + (_HEADER if title or score else 0)
    sheet = _Sheet(top + sum(len(line) * _ROW + _LINE_GAP for line in rows) + _MARGIN - _LINE_GAP)
    if title or score:
        _draw_header(sheet, title, score, text, small)
    for line, line_rows in zip(marked.lines, rows, strict=True):
        _draw_margins(sheet, marked, line, top, small)
        for row in line_rows:
            _draw_row(sheet, row, line, len(marked.rhyming_letters), (_MARGIN + _GUTTER, top))
            top += _ROW
        top += _LINE_GAP
    return Card(png=sheet.png(), alt=_alt_text(marked, score, traditional))


def family_colour(family: int) -> str:
    return FAMILY_COLOURS[family % len(FAMILY_COLOURS)]


def _is_hollow(family: int) -> bool:
    return family // len(FAMILY_COLOURS) % 2 == 1


def _roomiest_typeface(verse: MarkedVerse, traditional: bool) -> Typeface:
    """The largest size at which nearly every line keeps to one row, or else the largest of all."""
    largest = typeface(_TEXT_SIZES[0], traditional)
    widths = sorted(sum(largest.render(character)[0] for character in line.text) for line in verse.lines)
    usual = widths[len(widths) * 7 // 8]
    fitting = (size for size in _TEXT_SIZES if usual * size / _TEXT_SIZES[0] <= _TEXT_WIDTH - 10)
    return typeface(next(fitting, _TEXT_SIZES[0]), traditional)


class _Sheet:
    """A palette image: a third of the bytes of RGB to compress, which is most of the time that a card takes."""

    def __init__(self, height: int) -> None:
        self.ramps: dict[tuple[str, str], int] = {}
        self.image = Image.new("P", (_WIDTH, height), self.ramp(_PAPER, _INK))
        self.draw = ImageDraw.Draw(self.image)

    def ramp(self, behind: str, ink: str) -> int:
        """The palette index of `behind`, which the shades from there to `ink` follow."""
        return self.ramps.setdefault((behind, ink), len(self.ramps) * _SHADES)

    def chip(self, box: tuple[int, int, int, int], radius: int, family: int) -> tuple[str, str]:
        """Draw a family's chip, hollow once the colours have run out. Returns its text's background and ink."""
        colour = family_colour(family)
        if _is_hollow(family):
            self.draw.rounded_rectangle(box, radius, outline=self.ramp(colour, _PAPER), width=2)
            return _PAPER, colour
        self.draw.rounded_rectangle(box, radius, fill=self.ramp(colour, _PAPER))
        return colour, _PAPER

    def write(self, glyph: Glyph, left: int, top: int, behind: str, ink: str) -> None:
        if glyph.shape:
            shaded = glyph.shape.shaded(self.ramp(behind, ink), _SHADES)
            self.image.paste(
                shaded, (left + glyph.left + glyph.shape.left, top + 37 + glyph.shape.top), glyph.shape.mask
            )

    def label(self, row: list[Glyph], left: int, top: int, ink: str, behind: str = _PAPER) -> None:
        for glyph in row:
            self.write(glyph, left, top, behind, ink)

    def png(self) -> bytes:
        palette = []
        for behind, ink in self.ramps:
            start, end = bytes.fromhex(behind[1:]), bytes.fromhex(ink[1:])
            for shade in range(_SHADES):
                palette += [a + (b - a) * shade // (_SHADES - 1) for a, b in zip(start, end, strict=True)]
        self.image.putpalette(palette)
        file = io.BytesIO()
        self.image.save(file, "PNG", compress_level=2)
        return file.getvalue()


def _draw_header(sheet: _Sheet, title: str, score: str, text: Typeface, small: Typeface) -> None:
    right = _WIDTH - _MARGIN
    for words, face, ink in ((" / 100", small, _FAINT), (score, text, _INK)) if score else ():
        row = face.set(words)
        right -= row[-1].right
        sheet.label(row, right, _MARGIN, ink)
    first, *rest = wrap(title, text, right - 2 * _MARGIN - _TEXT_SIZES[0], 0)
    sheet.label(first, _MARGIN, _MARGIN, _INK)
    if rest:
        sheet.label(text.set("…"), _MARGIN + first[-1].right, _MARGIN, _INK)
    rule = _MARGIN + _HEADER - 16
    sheet.draw.line((_MARGIN, rule, _WIDTH - _MARGIN, rule), sheet.ramp(_RULE, _INK), 2)


def _draw_margins(sheet: _Sheet, verse: MarkedVerse, line: MarkedLine, top: int, small: Typeface) -> None:
    """The scheme letter, so that no family is told by colour alone, and the syllable count."""
    if line.letter == NO_LETTER:
        return
    letter, count = small.set(line.letter), small.set(str(line.syllables))
    left = _MARGIN + 18 - letter[-1].right // 2
    if line.letter in verse.rhyming_letters:
        family = verse.rhyming_letters.index(line.letter)
        behind, ink = sheet.chip((_MARGIN, top + 7, _MARGIN + 36, top + 43), 8, family)
        sheet.label(letter, left, top - 3, ink, behind)
    else:
        sheet.label(letter, left, top - 3, _FAINT)
    sheet.label(count, _WIDTH - _MARGIN - count[-1].right, top - 2, _FAINT)


def _draw_row(sheet: _Sheet, row: list[Glyph], line: MarkedLine, end_families: int, corner: tuple[int, int]) -> None:
    """End-rhyme families are filled. Families that rhyme only inside lines are underlined."""
    left, top = corner
    # The syllables of a hollow family share one outline, since edges between them would run through letters.
    shared = {mark.family: mark for mark in line.marks if mark.family < end_families and _is_hollow(mark.family)}
    marks = {index: shared.get(mark.family, mark) for mark in line.marks for index in range(mark.start, mark.end)}
    runs = [(mark, list(glyphs)) for mark, glyphs in groupby(row, key=lambda glyph: marks.get(glyph.at))]
    for at, (mark, glyphs) in enumerate(runs):
        behind, ink = _PAPER, _INK
        if mark:
            # A chip spreads into a space beside it, and leaves a hairline between itself and the next syllable.
            start = left + glyphs[0].left - (3 if at == 0 or not runs[at - 1][1][-1].shape else 0)
            end = left + glyphs[-1].right + (2 if at + 1 == len(runs) or not runs[at + 1][1][0].shape else -2)
            if mark.family < end_families:
                behind, ink = sheet.chip((start, top + 2, max(start, end), top + 47), 6, mark.family)
            else:
                ink = family_colour(mark.family)
                sheet.draw.rectangle((start + 1, top + 44, max(start + 1, end), top + 47), sheet.ramp(ink, _PAPER))
        for glyph in glyphs:
            sheet.write(glyph, left, top, behind, ink)


def _alt_text(verse: MarkedVerse, score: str, traditional: bool) -> str:
    """What the colours say. The verse itself is always posted as text beside the card."""
    opening, scored, scheme, family, comma = _ALT[verse.language]
    alt = opening + (scored.format(score=score) if score else "") + scheme.format(scheme=verse.scheme)
    for number, letter in enumerate(verse.rhyming_letters):
        words = [run for line in verse.lines for run in _runs(line, number)]
        alt += family.format(letter=letter, words=comma.join(dict.fromkeys(words)))
    if traditional:
        alt = to_script(alt, "traditional")
    return alt.strip() if len(alt) <= _LONGEST_ALT else alt[: _LONGEST_ALT - 1] + "…"


def _runs(line: MarkedLine, family: int) -> list[str]:
    """The stretches of a line in one family, widened to whole English words."""
    spans: list[list[int]] = []
    for mark in line.marks:
        if mark.family == family:
            start = (
                len(line.text[: mark.start].rstrip(ascii_letters)) if line.text[mark.start].isascii() else mark.start
            )
            if spans and not line.text[spans[-1][1] : start].strip():
                spans[-1][1] = mark.end
            else:
                spans.append([start, mark.end])
    return [line.text[start:end] for start, end in spans]
