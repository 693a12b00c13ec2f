import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.english_spelling import syllable_edges
from models.english_stems import same_stem
from models.language import PAUSE, detect_language, get_language

english = get_language("en")


def syllables(line):
    return sum(len(english.pronounce(word)[0]) for word in english.tokenise(line))


@pytest.mark.parametrize(
    ("typed", "spoken"),
    [
        ("Keep it ROLLIN’!", "keep it rolling"),
        ("textin, vibin and trappin'", "texting , vibing and trapping"),
        ("a robin in the cabin said 'again'", "a robin in the cabin said again"),
        ("soooo coool, maaan, yesss, I'm freeee", "so cool , man , yes , i'm free"),
        ("on time (yeah (yeah)) [x2] {laughs} 🔥", "on time"),
        ("hi <@123> <:fire:456> :fire: https://example.com/a", "hi"),
        (", wait... what?!", "wait , what"),
        ("Mr. T flew to L.A.", "mr t flew to l.a."),
        ("ｃａｆé 𝓯𝓵𝓸𝔀 be\u200bat", "cafe flow beat"),
        ("A$AP R&B", "asap r and b"),
        ("1998 2005 24 808", "nineteen ninety eight two thousand five twenty four eight oh eight"),
        ("$1 $250 1,000 100%", "one dollar two hundred fifty dollars one thousand one hundred percent"),
        ("21st 90's 10k 3:05 2.5", "twenty first nineties ten k three oh five two point five"),
        ("in '98", "in ninety eight"),
        ("we're #1", "we're number one"),
        ("bars, x2", "bars"),
        ("(all of it aside)", ""),
    ],
)
def test_reads_what_people_type(typed, spoken):
    assert english.tokenise(typed) == spoken.split()


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("tryna win", 3), ("24", 3), ("finna go off", 4), ("imma be aight", 4), ("hmm skrrt", 2), ("NYC", 3),
        ("the OG MC", 5), ("DM me", 3), ("U.S.A.", 3), ("playaz flexed", 3), ("f**k", 1), ("9" * 30, 30),
    ],
)  # fmt: skip
def test_counts_syllables(line, count):
    assert syllables(line) == count


def test_a_syllable_has_its_vowel_stress_and_consonants():
    [reading] = english.pronounce("complete")
    assert [syllable[:4] for syllable in reading] == [("@", False, "K", "M"), ("IY", True, "P L", "T")]


def test_sounds_out_a_word_that_no_dictionary_has():
    assert [syllable.vowel for syllable in english.pronounce("florbnight")[0]] == ["AO", "AY"]


def test_reads_only_the_end_of_an_endless_word():
    assert english.pronounce("a" + "'ll" * 1300)[0]


def test_joins_words_for_reading():
    assert english.join(["well", ",", "i'm", "in", "Paris", "and", "i", "know"]) == "Well, I'm in Paris and I know"


def test_locates_words_in_the_line_as_typed():
    line = "🔥 Café (uh) rollin’ 24"
    assert [line[word.start : word.end] for word in english.locate(line)] == ["Café", "rollin’", "24", "24"]


@pytest.mark.parametrize("pair", ["dollar dollars", "run running", "hate hated", "try tries", "pay paid", "go going"])
def test_knows_inflections(pair):
    assert same_stem(*pair.split())


@pytest.mark.parametrize("pair", ["see seed", "car card", "sin sing", "be bed", "hat hating", "his hiss"])
def test_tells_other_words_from_inflections(pair):
    assert not same_stem(*pair.split())


@pytest.mark.parametrize("cut", ["ce-le-bra-tion", "pock-et", "a-lone", "go-ing", "D-J", "some-thing", "time"])
def test_finds_syllables_among_letters(cut):
    word = cut.replace("-", "")
    edges = syllable_edges(word, cut.count("-") + 1)
    assert "-".join(word[edges[at] : edges[at + 1]] for at in range(len(edges) - 1)) == cut


def test_any_chinese_character_means_mandarin():
    assert [detect_language(text) for text in ("coffee", "🍕", "my 咖啡")] == ["en", "en", "zh"]


@pytest.mark.parametrize("code", ["en", "zh"])
@settings(deadline=None)
@given(line=st.text(max_size=30) | st.text("aeinsy'’*$.,:%019( )我了樂〇", max_size=30))
def test_reads_any_text(code, line):
    language = get_language(code)
    words = language.locate(line)
    assert all(0 <= word.start < word.end <= len(line) and language.pronounce(word.text) for word in words)
    assert PAUSE not in [word.text for word in words[:1] + words[-1:]]
