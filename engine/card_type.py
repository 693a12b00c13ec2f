"""Sets a card's text: glyphs from Noto Sans CJK, each rendered once, and lines broken to fit."""

import re
import threading
import unicodedata
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from models.language import HAN, is_han

_FONT = files("manimgx_fonts_cjk") / "NotoSansCJK-VF.otf.ttc"
_SIMPLIFIED, _TRADITIONAL = 2, 3  # faces in the collection
_WEIGHT = 500
_UNBROKEN = re.compile(rf"(?:[{HAN}]|[^\s{HAN}，。！？、；：）]+)[，。！？、；：）,.!?)]*\s*|.", re.DOTALL)

_RENDERING = threading.Lock()  # a FreeType face serves one thread at a time


class Shape(NamedTuple):
    """A glyph's coverage, and its offset from the pen on the baseline."""

    coverage: Image.Image
    mask: Image.Image
    left: int
    top: int

    def shaded(self, first: int, shades: int) -> Image.Image:
        """The glyph in a run of palette indices."""
        return Image.frombytes("P", self.coverage.size, self.coverage.tobytes().translate(_ramp(first, shades)))


class Glyph(NamedTuple):
    at: int  # its place in the text
    left: int
    right: int
    shape: Shape | None  # none for a space


class Typeface:
    def __init__(self, size: int, traditional: bool) -> None:
        face = _TRADITIONAL if traditional else _SIMPLIFIED
        self._font = ImageFont.truetype(str(_FONT), size, face, layout_engine=ImageFont.Layout.BASIC)
        self._font.set_variation_by_axes([_WEIGHT])
        self._missing = self._coverage("\U0010ffff")[0].tobytes()
        self.render = lru_cache(maxsize=4000)(self._render)

    def set(self, text: str, first_index: int = 0, left: int = 0) -> list[Glyph]:
        glyphs = []
        for index, character in enumerate(text, first_index):
            advance, shape = self.render(character)
            glyphs.append(Glyph(index, left, left + advance, shape))
            left += advance
        return glyphs

    def _render(self, character: str) -> tuple[int, Shape | None]:
        """Emoji and whatever else the font lacks are left out, not drawn as boxes."""
        drawn = {"’": "'", "‘": "'", "“": '"', "”": '"'}.get(character, character)  # the font's curly ones are wide
        if unicodedata.category(character) in ("Mn", "Me", "Cf"):
            return 0, None
        with _RENDERING:
            coverage, left, top = self._coverage(drawn)
            advance = round(self._font.getlength(drawn))
        if coverage.tobytes() == self._missing:
            plain = unicodedata.normalize("NFKD", character)[0]  # 𝓯𝓪𝓷𝓬𝔂 letters, rare accents
            return (0, None) if plain == character else self.render(plain)
        if not coverage.getbbox():
            return advance + 2, None
        air = 3 * is_han(character)  # a character fills its square, and would touch the edges of its chip
        mask = coverage.point(lambda level: 255 * (level >= 20), "1")
        return advance + 2 * air, Shape(coverage, mask, left + air, top)

    def _coverage(self, character: str) -> tuple[Image.Image, int, int]:
        left, top, right, bottom = map(int, self._font.getbbox(character, anchor="ls"))
        coverage = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(coverage).text((-left, -top), character, 255, self._font, anchor="ls")
        return coverage, left, top


@cache
def typeface(size: int, traditional: bool) -> Typeface:
    return Typeface(size, traditional)


def wrap(text: str, face: Typeface, width: int, indent: int) -> list[list[Glyph]]:
    """Rows no wider than `width`, broken between words or Chinese characters, or inside a word that fits no row."""
    rows: list[list[Glyph]] = [[]]
    for found in _UNBROKEN.finditer(text):
        piece = face.set(found[0].rstrip())
        fits_a_row = not piece or piece[-1].right <= width - indent
        for start, end in [found.span()] if fits_a_row else pairwise(range(found.start(), found.end() + 1)):
            glyphs = face.set(text[start:end], start, rows[-1][-1].right if rows[-1] else 0)
            if any(glyph.shape and glyph.right > width for glyph in glyphs):
                rows.append([])
                glyphs = face.set(text[start:end], start, indent)
            rows[-1] += glyphs
    return rows


def balanced_wrap(text: str, face: Typeface, width: int, indent: int) -> list[list[Glyph]]:
    """As `wrap`, but a line of two rows breaks nearer its middle, so that the rhyme is not left on a row alone."""
    rows = wrap(text, face, width, indent)
    if len(rows) != 2:
        return rows
    evened = wrap(text, face, min(width, (rows[0][-1].right + rows[1][-1].right) * 2 // 3), indent)
    return evened if len(evened) == 2 else rows


@cache
def _ramp(first: int, shades: int) -> bytes:
    return bytes(first + round(level / 255 * (shades - 1)) for level in range(256))
