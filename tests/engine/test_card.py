import io

import pytest
from PIL import Image, ImageColor

from engine.card import FAMILY_COLOURS, draw_card
from engine.card_type import typeface, wrap

VERSE = ["Feed the cat", "Wear a hat", "Up all night", "Find the light"]


def picture(verse, title=None):
    return Image.open(io.BytesIO(draw_card(verse, title).png)).convert("RGB")


def families_in(image):
    present = {colour for _, colour in image.getcolors()}
    return [colour for colour in FAMILY_COLOURS if ImageColor.getrgb(colour) in present]


def test_each_family_has_a_colour_of_its_own():
    image = picture(VERSE)
    top, bottom = (image.crop((0, y, image.width, y + image.height // 2)) for y in (0, image.height // 2))
    assert (families_in(top), families_in(bottom)) == ([FAMILY_COLOURS[0]], [FAMILY_COLOURS[1]])
    assert families_in(picture(["Feed the cat", "Find the light"])) == []


def test_alt_text_says_what_the_colours_say():
    assert draw_card(VERSE).alt == "Verse card. Rhyme scheme AABB. A: cat, hat. B: night, light."
    assert draw_card(["看見海洋", "準備來往"]).alt == "歌詞卡。韻式 AA。A：海洋、來往。"


def test_alt_text_fits_discord():
    consonants = "bdfghjklmnprstvz"
    verse = [" ".join(f"{first}{second}ation" for second in ("ab", "ol", "um", "ip")) for first in consonants]
    verse += [line.replace("ation", "elling") for line in verse]
    assert 900 < len(draw_card(verse).alt) <= 1024


def test_chinese_has_glyphs_and_emoji_are_left_out():
    face = typeface(35, False)
    assert len({face.render(character)[1].coverage.tobytes() for character in "韵韻龘"}) == 3
    assert picture(["Feed the cat🔥"]).tobytes() == picture(["Feed the cat"]).tobytes()


@pytest.mark.parametrize("line", ["long words " * 30, "w" * 200, "很长的一行，" * 30, "混合 mixed 文字" * 20])
def test_long_lines_wrap_and_lose_nothing(line):
    rows = wrap(line, typeface(35, False), 700, 30)
    assert len(rows) > 1
    assert [glyph.at for row in rows for glyph in row] == list(range(len(line)))
    assert all(glyph.right <= 700 for row in rows for glyph in row if glyph.shape)
    assert not any(line[row[0].at] == "，" for row in rows)


@pytest.mark.parametrize("title", ["Cats", "🍕", "very long " * 30])
def test_a_title_adds_a_header(title):
    assert picture(VERSE, title).height > picture(VERSE).height
