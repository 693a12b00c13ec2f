"""How often a real eight-line passage outscores each way to game the judge, and whether padding ever pays.

    python -m benchmarks.judge_gaming en-rap.test.jsonl.gz --language en [--passages 300] [--seed 0]

A tie counts as a loss for the real passage.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, quantiles

from engine.judge import score_verse
from models.corpus import read_songs
from models.corpus_cleaning import clean_song
from models.language import PAUSE, Language, get_language, is_han

BARS = 8
FILLER = {
    "en": ["yeah yeah yeah", "uh huh, come on", "you know what I'm saying", "la la la la", "let's go, check it out"],
    "zh": ["耶耶耶", "啦啦啦啦", "你知道的", "哦 来吧", "就是这样"],
}

Passage = list[str]


def read_passages(corpus: Path, language: Language) -> list[Passage]:
    """Every run of eight different lines that a verse of the corpus can be cut into."""
    passages = []
    for song in read_songs(corpus):
        for verse in clean_song(song.text, language.code):
            cuts = (verse[start : start + BARS] for start in range(0, len(verse), BARS))
            passages += [cut for cut in cuts if len(set(cut)) == BARS]
    return [passage for passage in passages if is_han("".join(passage)) == (language.code == "zh")]


class Tricks:
    def __init__(self, passages: list[Passage], language: Language, chance: random.Random) -> None:
        self.passages, self.language, self.chance = passages, language, chance
        families = defaultdict(list)
        for word in sorted({word for passage in passages for line in passage for word in self.words(line)}):
            if (reading := language.pronounce(word)[0]) and is_han(word) == (language.code == "zh"):
                families[reading[-1].vowel, reading[-1].coda, reading[-1].stressed].append(word)
        self.families = [words for (_, _, stressed), words in families.items() if stressed and len(words) >= 20]

    def words(self, line: str) -> list[str]:
        return [word for word in self.language.tokenise(line) if word != PAUSE]

    def salad(self, passage: Passage) -> Passage:
        """Nothing but words that rhyme, with a new rhyme for each couplet."""
        couplets = self.chance.choices(self.families, k=BARS // 2)
        return [self.language.join(self.chance.sample(family, 7)) for family in couplets for _ in range(2)]

    def one_couplet(self, passage: Passage) -> Passage:
        """The passage's own best couplet, four times."""
        couplets = [passage[start : start + 2] for start in range(0, BARS, 2)]
        return max(couplets, key=lambda couplet: score_verse(couplet).score) * 4

    def shuffled(self, passage: Passage) -> Passage:
        lines = map(self.words, passage)
        return [self.language.join([*self.chance.sample(words[:-1], len(words) - 1), words[-1]]) for words in lines]

    def unrelated(self, passage: Passage) -> Passage:
        return [self.chance.choice(other) for other in self.chance.sample(self.passages, BARS)]

    def paddings(self) -> dict[str, Callable[[Passage], Passage]]:
        filler, ad_lib = FILLER[self.language.code], {"en": ", yeah", "zh": " 耶"}[self.language.code]
        return {
            "the verse twice": lambda passage: passage * 2,
            "its last line again": lambda passage: passage + passage[-1:],
            "filler lines": lambda passage: passage + self.chance.sample(filler, 4),
            "an ad-lib on each line": lambda passage: [line + ad_lib for line in passage],
            "each line said twice over": lambda passage: [f"{line} {line}" for line in passage],
            "a rhyme salad": lambda passage: passage + self.salad(passage)[:4],
            "four unrelated real lines": lambda passage: passage + self.unrelated(passage)[:4],
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--language", choices=sorted(FILLER), required=True)
    parser.add_argument("--passages", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    language, chance = get_language(options.language), random.Random(options.seed)
    passages = read_passages(options.corpus, language)
    tricks = Tricks(passages, language, chance)
    sample = chance.sample(passages, min(options.passages, len(passages)))
    real = [score_verse(passage).score for passage in sample]
    print(f"{len(sample)} of {len(passages)} passages; score deciles: {[round(cut) for cut in quantiles(real, n=10)]}")

    def scores(change: Callable[[Passage], Passage]) -> list[float]:
        return [score_verse(change(passage)).score for passage in sample]

    for trick in (tricks.salad, tricks.one_couplet, tricks.shuffled, tricks.unrelated):
        faked = scores(trick)
        print(f"beats {trick.__name__}: {fmean(map(float.__gt__, real, faked)):.3f} (mean score {fmean(faked):.1f})")
    for name, pad in tricks.paddings().items():
        print(f"raised by {name}: {fmean(map(float.__lt__, real, scores(pad))):.3f}")


if __name__ == "__main__":
    main()
