import pytest

from engine.lookup import find_rhymes
from engine.request import Refusal
from models.language import get_language
from models.rhyme import end_rhyme
from models.screen import Rating, rate


def texts(phrase, explicit=False):
    return [rhyme.text for rhyme in find_rhymes(phrase, explicit).rhymes]


@pytest.mark.parametrize("phrase", ["time", "orange", "paper chase", "rollin’", "zzyzx", "1998", "海洋", "光", "音樂"])
def test_every_answer_rhymes_and_is_clean(phrase):
    found = find_rhymes(phrase)
    answers = [rhyme.text for rhyme in found.rhymes]
    assert len(set(answers)) == len(answers) >= 5
    assert all(end_rhyme(phrase, text, get_language(found.language)).depth for text in answers)
    assert all(rate(text) == Rating.CLEAN for text in answers)


def test_common_perfect_rhymes_come_first():
    assert {"right", "light"} <= set(texts("night")[:6])
    assert {"honey", "funny"} <= set(texts("money")[:6])


def test_leaves_out_the_word_and_its_inflections():
    assert not {word for text in texts("dollar") for word in text.split()[-1:]} & {"dollar", "dollars"}


def test_groups_by_syllables_with_phrases_among_them():
    groups = find_rhymes("homie").by_syllables()
    assert list(groups) == sorted(groups)
    assert "know me" in [rhyme.text for rhyme in groups[2]]


def test_a_phrase_gets_multis():
    assert find_rhymes("paper chase").rhymes[0].depth >= 2


def test_mandarin_names_classes_and_keeps_the_script():
    found = find_rhymes("夢想")
    assert found.rhyme_classes == ["庚", "唐"]
    assert found.rhymes[0].depth == 2
    assert texts("夢想") != texts("梦想")


def test_swears_only_when_asked():
    assert "shit" not in texts("hit")
    assert "shit" in texts("hit", explicit=True)


@pytest.mark.parametrize(
    ("phrase", "code"), [("🍕", "empty_phrase"), ("(uh)", "empty_phrase"), ("a" * 101, "phrase_too_long")]
)
def test_refuses(phrase, code):
    with pytest.raises(Refusal) as refusal:
        find_rhymes(phrase)
    assert refusal.value.code == code
