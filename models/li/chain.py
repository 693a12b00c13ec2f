"""Li's Markov chain: each word follows the one before it, helped by their parts of speech.

The paper's chain gives no chance to a pair that it never saw, so it has no perplexity. Here each count gives up a
little, and that is shared out by tag: P(next tag | this word's tag) P(word | its tag).
"""

from collections.abc import Sequence

import torch
from torch import Tensor

from models.li.text import MARKS
from models.markov import DISCOUNT


def parts_of_speech(words: Sequence[str]) -> list[str]:
    """The tags that jieba gives without its HMM, as the words were cut."""
    from jieba.posseg import dt

    return [word if word in MARKS else dt.word_tag_tab.get(word, "eng" if word.isascii() else "x") for word in words]


class TaggedChain:
    window = 1

    def __init__(self, tokens: list[int], tags: Sequence[str]) -> None:
        """`tags` has one for each word of the vocabulary."""
        numbers = {tag: number for number, tag in enumerate(dict.fromkeys(tags))}
        self._tags = tag = torch.tensor([numbers[name] for name in tags])
        said, words, kinds = torch.tensor(tokens), len(tags), len(numbers)
        self._pairs, self._counts = torch.unique(said[:-1] * words + said[1:], return_counts=True)
        # Only a pair that is new needs the tags, so they learn from each distinct pair once.
        first, second = self._pairs // words, self._pairs % words
        after_tag = (tag[first] * kinds + tag[second]).bincount(minlength=kinds**2).view(kinds, kinds) + 1.0
        uses = second.bincount(minlength=words) + 1.0
        within_tag = uses / tag.bincount(uses)[tag]
        self._by_tag = (after_tag / after_tag.sum(1, keepdim=True))[:, tag] * within_tag.float()

    def __call__(self, windows: Tensor, /) -> Tensor:
        words = len(self._tags)
        previous, own = torch.unique(windows[:, 0], return_inverse=True)
        chances = self._by_tag[self._tags[previous]]
        starts, ends = (torch.searchsorted(self._pairs, edge * words).tolist() for edge in (previous, previous + 1))
        for row, start, end in zip(chances, starts, ends, strict=True):
            if end > start:
                total = self._counts[start:end].sum()
                row *= DISCOUNT * (end - start) / total
                row[self._pairs[start:end] % words] += (self._counts[start:end] - DISCOUNT) / total
        logits: Tensor = chances.log()[own]
        return logits
