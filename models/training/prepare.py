"""Turn a recipe's text into passages to train on, and into every part of a pack but its networks."""

import argparse
import hashlib
import json
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from wordfreq import top_n_list, word_frequency

from models.corpus import read_songs
from models.fingerprints import Fingerprints
from models.language import Language, get_language
from models.markov import Markov
from models.phrases import Phrases
from models.screen import Rating, rate, unfit_for_clean_verse
from models.themes import Themes
from models.tokens import MARKERS, Voice
from models.training.columns import write_passages
from models.training.further import carry_over
from models.training.glossary import glossary_into
from models.training.lessons import write_lessons
from models.training.meanings import meaning_vectors, starting_embedding
from models.training.recipe import Recipe, read_recipe
from models.training.songs import Song, corpus_songs, graded_songs, house_songs, taught_songs, usual_spellings
from models.vocabulary import Vocabulary, is_native, pieces, sounds_of

HOUSE_WEIGHT = 12  # a use in the project's own verses counts this much towards a place in the vocabulary
EVERYDAY_WORDS = 2500  # a default verse may use these, and what the house has said twice
MOST_CLEAN_WORDS = 6400  # rarer ones are known too poorly to be used well, and each one slows the search
COMMON_ENDINGS = 27_000


def listed(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig").split()


def word_counts(songs: list[Song]) -> Counter[str]:
    return Counter(word for song in songs for line in song.lines for word in line.words)


def choose_words(counts: Counter[str], house_counts: Counter[str], recipe: Recipe, language: Language) -> list[str]:
    merit = Counter({word: count + HOUSE_WEIGHT * house_counts[word] for word, count in counts.items()})
    # Words that fall outside lend their uses to their pieces, so Mandarin keeps the characters that spell them.
    inside = dict(merit.most_common(recipe.vocabulary * 3 // 4))
    for word in list(merit):
        if len(parts := pieces(word, inside)) > 1:
            for part in parts:
                merit[part] += merit[word]
    fit = (word for word, _ in merit.most_common() if is_native(word, language) and rate(word) < Rating.FORBIDDEN)
    return list(islice(fit, recipe.vocabulary - len(MARKERS)))


def build_vocabulary(songs: list[Song], recipe: Recipe, language: Language, further: Path | None) -> Vocabulary:
    """The clean words come first, and among them those that the house says most. A `further` pack keeps its words."""
    house = [song for song in songs if song.voice >= Voice.HOUSE]
    counts, house_counts = word_counts(songs), word_counts(house)
    if further:
        chosen = Vocabulary.load(further / "vocabulary.json").words[len(MARKERS) :]
    else:
        chosen = choose_words(counts, house_counts, recipe, language)
    everyday = set(top_n_list(language.code, EVERYDAY_WORDS))
    spelled = {char for word in house_counts for char in word}
    clean = {
        word
        for word in chosen
        if (house_counts[word] > 1 or word in everyday or (len(word) == 1 and word in spelled and not word.isascii()))
        and not unfit_for_clean_verse(word)
    }
    known = Counter(part for word, uses in house_counts.items() for part in pieces(word, clean) * uses)
    words = [*MARKERS, *sorted(chosen, key=lambda word: (word not in clean, -known[word]))]
    spellings, house_spellings = usual_spellings(songs), usual_spellings(house)
    return Vocabulary(
        words=words,
        spellings=[(house_spellings if house_counts[word] > 1 else spellings).get(word, word) for word in words],
        counts=[counts[word] for word in words],
        house_counts=[house_counts[word] for word in words],
        sounds=["" if word in MARKERS else sounds_of(word, language) for word in words],
        clean=min(len(MARKERS) + len(clean), MOST_CLEAN_WORDS),
    )


def build_themes(vocabulary: Vocabulary, songs: list[Song], recipe: Recipe, texts: Path, work: Path) -> Themes:
    language = get_language(recipe.language)
    subjects = [word for song in songs for word in song.subject]
    wider = [word for word in subjects + top_n_list(language.code, 3 * recipe.lexicon) if is_native(word, language)]
    words = list(dict.fromkeys(vocabulary.words + [word for word in wider if not word.endswith("'s")]))[
        : recipe.lexicon
    ]
    meanings = meaning_vectors(words, recipe, work).numpy()
    function_words = {*MARKERS, *(word for path in texts.glob("function-words/*.txt") for word in listed(path))}
    weights = [(word not in function_words) * 5e-4 / (5e-4 + word_frequency(word, language.code)) for word in words]
    meanings[: len(MARKERS)] = 0
    glossary = glossary_into(language.code, words)
    glossary |= {word: "" for word in sorted(function_words - set(MARKERS)) if not is_native(word, language)}
    # The listed names, and the words that mean something as close to them as most of them do.
    names = listed(texts / "names" / f"{language.code}.txt")
    if known := [words.index(name) for name in names if name in words]:  # a small lexicon may have none
        nearness = meanings @ meanings[known].mean(0)
        least = np.quantile(nearness[known], 0.2)
        names += [word for word, near in zip(words, nearness, strict=True) if near >= 0.75 * least and word.isascii()]
    return Themes(words, meanings, np.array(weights, np.float32), glossary, names)


def common_endings(songs: list[Song], vocabulary: Vocabulary, language: Language) -> list[tuple[str, int]]:
    """Clean phrases of two or three words that end lines in three or more songs."""
    sayable = set(vocabulary.words[len(MARKERS) : vocabulary.clean])
    counts = Counter(
        ending
        for song in songs
        for ending in dict.fromkeys(tuple(line.words[-size:]) for line in song.lines for size in (2, 3))
        if len(ending) > 1 and sayable.issuperset(ending)
    )
    phrases = [(language.join(list(ending)).lower(), n) for ending, n in counts.most_common(COMMON_ENDINGS) if n >= 3]
    return [(phrase, count) for phrase, count in phrases if not unfit_for_clean_verse(phrase)]


def prepare(recipe_file: Path, corpora: Path, texts: Path, work: Path, for_teacher: bool, further: Path | None) -> None:
    recipe = read_recipe(recipe_file)
    language = get_language(recipe.language)
    pack, kept = work / "pack", work / "cache"
    for folder in (pack, kept):
        folder.mkdir(parents=True, exist_ok=True)
    songs = [song for source in recipe.sources for song in corpus_songs(corpora, source, language, kept)]
    songs += house_songs(texts / "verses" / language.code, language)
    songs += house_songs(texts / "stories" / language.code, language, Voice.TAUGHT)
    learned = [song for song in songs if song.lines and not song.held_out]

    vocabulary = build_vocabulary(learned, recipe, language, further)
    if further:
        themes = carry_over(further, vocabulary.words, work / "carried")
    else:
        themes = build_themes(vocabulary, learned, recipe, texts, kept)
    if for_teacher:
        write_lessons(songs, themes, recipe, work / "lessons.json.xz")
        return
    taught = list(taught_songs(work / "taught", language))
    graded = list(graded_songs(texts / "graded" / language.code, language))
    write_passages(songs + taught + graded, vocabulary, themes, language, work / "passages.npz")
    if not further:
        meanings = torch.from_numpy(themes.meanings[: len(vocabulary.words)])
        start = starting_embedding([word.strip("<>") for word in vocabulary.words], meanings, recipe, language)
        rows = (start * 100).round().clip(-127, 127).to(torch.int8).numpy()
        np.savez_compressed(work / "start.npz", embedding=rows)
    print(f"{work} is ready for training", flush=True)

    vocabulary.save(pack / "vocabulary.json")
    themes.save(pack)
    rapped = [song for song in learned if song.voice not in (Voice.SONG, Voice.TALK)]
    tokens = ([vocabulary.tokens(line.words) for line in song.lines] for song in rapped)
    Markov.train(tokens, len(vocabulary.words)).save(pack / "markov.npz")
    house = (line for song in learned if song.voice == Voice.HOUSE for line in song.lines)
    Phrases.build(vocabulary.tokens(line.words) for line in house).save(pack / "phrases.npz")
    endings = common_endings(rapped, vocabulary, language)
    (pack / "endings.json").write_text(json.dumps(endings, ensure_ascii=False, separators=(",", ":")), encoding="utf-8")
    files = [corpora / source.file for source in recipe.sources if not source.held_out]
    lines = [line for path in files for song in read_songs(path) for line in song.text.splitlines()]
    lines += [line.text for song in songs if song.voice == Voice.HOUSE or not song.held_out for line in song.lines]
    Fingerprints.build(lines, language.code).save(pack / "fingerprints.safetensors")
    summary = {
        "corpus_sha256": hashlib.sha256("\n".join(lines).encode()).hexdigest(),
        "lines": {
            voice.name.lower(): sum(len(s.lines) for s in learned + taught if s.voice == voice) for voice in Voice
        },
    }
    (work / "summary.json").write_text(json.dumps(summary))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recipe", type=Path)
    parser.add_argument("corpora", type=Path, help="the folder that holds the recipe's sources")
    parser.add_argument("work", type=Path, help="a folder to write to")
    parser.add_argument(
        "--texts",
        type=Path,
        default=Path("training"),
        help="holds verses/, stories/, graded/, names/ and function-words/",
    )
    parser.add_argument("--for-teacher", action="store_true", help="write only the teacher's lessons")
    parser.add_argument("--further", type=Path, help="a pack whose words are kept; `fit` resumes from WORK/carried")
    options = parser.parse_args()
    prepare(options.recipe, options.corpora, options.texts, options.work, options.for_teacher, options.further)
