"""Accuracy on the polyphones of CPP (Park and Lee), beside plain pypinyin's.

python -m benchmarks.polyphones dev.sent dev.lb
"""

import argparse
import re
from pathlib import Path
from statistics import fmean

from pypinyin import Style, lazy_pinyin

from models.language import get_language
from models.mandarin import settled_readings
from models.mandarin_pinyin import pinyin_readings
from models.mandarin_sounds import pinyin_syllable

MARK = "▁"


def read_character(sentence: str, place: int) -> str:
    # These brackets hold an encyclopedia's asides, which a verse would drop as ad-libs.
    words = get_language("zh").locate(re.sub(r"[()（）\[\]【】{}]", "，", sentence))
    settled = settled_readings([word.text for word in words])
    word, reading = next(pair for pair in zip(words, settled, strict=True) if pair[0].start <= place < pair[0].end)
    return pinyin_readings(word.text)[reading or 0][place - word.start]


def report(name: str, said: list[str], labels: list[str]) -> None:
    exact = [ours == right for ours, right in zip(said, labels, strict=True)]
    classes = [pinyin_syllable(a).vowel == pinyin_syllable(b).vowel for a, b in zip(said, labels, strict=True)]
    print(f"{name}: pinyin and tone {fmean(exact):.3f} (every second row {fmean(exact[1::2]):.3f})", end=", ")
    print(f"rhyme class {fmean(classes):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("labels", type=Path)
    options = parser.parse_args()
    marked = options.sentences.read_text(encoding="utf-8").splitlines()
    rows = [(sentence.replace(MARK, ""), sentence.index(MARK)) for sentence in marked]
    labels = options.labels.read_text(encoding="utf-8").replace("u:", "v").split()
    # pypinyin goes first, before the product has corrected its tables.
    plain = [
        lazy_pinyin(sentence, Style.TONE3, neutral_tone_with_five=True, errors=list)[place]  # type: ignore[arg-type]
        for sentence, place in rows
    ]
    report("pypinyin", plain, labels)
    report("Sixteen", [read_character(*row) for row in rows], labels)


if __name__ == "__main__":
    main()
