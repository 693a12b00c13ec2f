"""A tournament's bracket as a picture, in the card's type."""

import io

from PIL import Image, ImageDraw

from engine.card_type import Glyph, Typeface, typeface
from engine.jobs import BracketJob, Picture, Slot

_PAPER, _BOX, _INK, _FAINT, _RULE, _GOLD = "#16181D", "#262A33", "#F4F4F2", "#8A909B", "#5A6070", "#EEDD88"
_MARGIN, _HEADER = 28, 48
_BOX_WIDTH, _BOX_HEIGHT, _COLUMN_GAP, _MATCH_GAP = 290, 38, 36, 14
_SEED_WIDTH, _PADDING = 40, 8
_NAME_SIZE, _SMALL_SIZE = 23, 18


def draw_bracket(job: BracketJob) -> Picture:
    height = len(job.columns[0]) // 2 * (2 * _BOX_HEIGHT + _MATCH_GAP)
    width = len(job.columns) * (_BOX_WIDTH + _COLUMN_GAP) - _COLUMN_GAP
    image = Image.new("RGB", (width + 2 * _MARGIN, height + _HEADER + 2 * _MARGIN), _PAPER)
    draw = ImageDraw.Draw(image)
    names, small = typeface(_NAME_SIZE, job.traditional), typeface(_SMALL_SIZE, job.traditional)

    def middle(match: int, matches: int) -> int:
        return _MARGIN + _HEADER + height * (2 * match + 1) // (2 * matches)

    def box(slot: Slot, left: int, top: int, crowned: bool = False) -> None:
        corners = (left, top + 1, left + _BOX_WIDTH, top + _BOX_HEIGHT - 1)
        draw.rounded_rectangle(corners, 5, fill=_GOLD if crowned else _BOX)
        ink = _PAPER if crowned else _FAINT if slot.lost or slot.seed is None else _INK
        _write(image, small.set(str(slot.seed or "")), left + _PADDING, top + 26, _PAPER if crowned else _FAINT)
        legible = slot.seed is None or any(glyph.shape for glyph in names.set(slot.name))
        _write(image, _shortened(slot.name if legible else job.nameless, names), left + _SEED_WIDTH, top + 27, ink)

    for depth, (heading, slots) in enumerate(zip(job.headings, job.columns, strict=True)):
        left, matches = _MARGIN + depth * (_BOX_WIDTH + _COLUMN_GAP), len(slots) // 2
        _write(image, names.set(heading), left, _MARGIN + _NAME_SIZE, _FAINT)
        if not matches:
            box(slots[0], left, middle(0, 1) - _BOX_HEIGHT // 2, crowned=slots[0].seed is not None)
        for match in range(matches):
            here, there = middle(match, matches), middle(match // 2, max(matches // 2, 1))
            edge, bend = left + _BOX_WIDTH, left + _BOX_WIDTH + _COLUMN_GAP // 2
            draw.line([(edge, here), (bend, here), (bend, there), (edge + _COLUMN_GAP, there)], _RULE, 2)
            box(slots[2 * match], left, here - _BOX_HEIGHT)
            box(slots[2 * match + 1], left, here)
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return Picture(png=file.getvalue(), alt=job.alt)


def _shortened(name: str, face: Typeface) -> list[Glyph]:
    room, glyphs = _BOX_WIDTH - _SEED_WIDTH - _PADDING, face.set(name)
    if not glyphs or glyphs[-1].right <= room:
        return glyphs
    kept = sum(glyph.right <= room - face.set("...")[-1].right for glyph in glyphs)
    return face.set(name[:kept].rstrip() + "...")


def _write(image: Image.Image, glyphs: list[Glyph], left: int, baseline: int, ink: str) -> None:
    for glyph in glyphs:
        if shape := glyph.shape:
            image.paste(ink, (left + glyph.left + shape.left, baseline + shape.top), shape.coverage)
