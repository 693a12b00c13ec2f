"""Hashed runs of the training lines: enough to catch a copied line, with no lyric stored."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from models.arrays import Ints
from models.disguises import fold


class CopyRule(NamedTuple):
    shortest_line: int  # a line of this many words repeats a training line that it equals
    run: int  # any line repeats a training line with which it shares this many words in a row


_RULES = {"en": CopyRule(5, 7), "zh": CopyRule(7, 10)}
_FORMAT = 1
_LOW_BITS, _HELD_BITS = 16, 24
_APOSTROPHE = re.compile("['’‘`´ʼ′\x92]")
_FINAL_G = re.compile(r"(?<=in)g\b")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


class Fingerprints:
    """A sorted set of hashes, cut so short that a given run matches by chance at most once in 2**15.

    Only a hash's last three bytes are held. The rest of it is told by the bucket that it lies in.
    """

    def __init__(self, rule: CopyRule, hash_bits: int, hashes: Ints) -> None:
        self.rule, self.hash_bits = rule, hash_bits
        self._starts = hashes.searchsorted(np.arange((1 << (hash_bits - _HELD_BITS)) + 1) << _HELD_BITS)
        self._low, self._middle = hashes.astype(np.uint16), (hashes.astype(np.uint32) >> _LOW_BITS).astype(np.uint8)

    def __contains__(self, wanted: int) -> bool:
        start, end = self._starts[wanted >> _HELD_BITS :][:2].tolist()
        alike = self._middle[start:end][self._low[start:end] == wanted & 0xFFFF]
        return wanted >> _LOW_BITS & 0xFF in alike.tolist()

    def hashes(self) -> Ints:
        buckets = np.arange(len(self._starts) - 1).repeat(np.diff(self._starts))
        return buckets << _HELD_BITS | self._middle.astype(np.int64) << _LOW_BITS | self._low

    @classmethod
    def build(cls, lines: Iterable[str], language_code: str) -> Self:
        if language_code not in _RULES:
            raise ValueError(f"no copy rule for language {language_code!r}; choose from {', '.join(_RULES)}")
        rule = _RULES[language_code]
        distinct = _distinct_digests(lines, rule)
        hash_bits = max(len(distinct).bit_length() - 1, _LOW_BITS) + _LOW_BITS
        return cls(rule, hash_bits, np.unique(distinct >> (64 - hash_bits)).astype(np.int64))

    def including(self, lines: Iterable[str]) -> Self:
        """These and more lines. The hashes cannot be lengthened, so chance matches grow in step with the set."""
        more = (_distinct_digests(lines, self.rule) >> (64 - self.hash_bits)).astype(np.int64)
        hashes = np.sort(np.concatenate([self.hashes(), more]), kind="stable")  # merges the two sorted runs
        return type(self)(self.rule, self.hash_bits, hashes[np.diff(hashes, prepend=-1) > 0])

    def save(self, path: str | Path) -> None:
        """Write the set in Elias-Fano form, about 18 bits a hash: low bits as they are, high bits in unary."""
        hashes = self.hashes()
        high = np.zeros(len(hashes) + (1 << (self.hash_bits - _LOW_BITS)), dtype=np.bool_)
        high[(hashes >> _LOW_BITS) + np.arange(len(hashes))] = True
        header = np.array([_FORMAT, *self.rule, self.hash_bits], dtype=np.int64)
        save_file({"header": header, "high": np.packbits(high), "low": self._low}, str(path))

    @classmethod
    def load(cls, path: str | Path) -> Self:
        try:
            stored = load_file(str(path))
            version, shortest_line, run, hash_bits = stored["header"].tolist()
            if version != _FORMAT:
                raise ValueError(f"its format is {version}, and this release reads {_FORMAT}")
            hashes = np.flatnonzero(np.unpackbits(stored["high"]).view(np.bool_)).astype(np.int64, copy=False)
            hashes -= np.arange(len(hashes), dtype=np.int32)
            hashes <<= _LOW_BITS
            hashes |= stored["low"]
        except (SafetensorError, KeyError, ValueError) as error:
            raise ValueError(f"{path} is not a usable fingerprints file: {error}") from error
        return cls(CopyRule(shortest_line, run), hash_bits, hashes)

    def repeats(self, line: str) -> bool:
        """Tell whether the line may repeat training text. It never misses, and rarely errs towards True."""
        return any(self._matches(line))

    def lifted(self, line: str) -> bool:
        """Tell whether the line is taken from training text, on evidence that no one hash collision can give.

        Two independent hashes must match: both of a short line's, or those of two overlapping runs, which is
        one word more than `repeats` asks for. Two collisions side by side are rarer than one in 2**30.
        """
        return any(first and second for first, second in pairwise(self._matches(line)))

    def _matches(self, line: str) -> list[bool]:
        digests = np.frombuffer(_digests(line, self.rule), dtype="<u8").tolist()
        return [digest >> (64 - self.hash_bits) in self for digest in digests]


def _distinct_digests(lines: Iterable[str], rule: CopyRule) -> NDArray[np.uint64]:
    digests = bytearray()
    for line in lines:
        digests += _digests(line, rule)
    return np.unique(np.frombuffer(digests, dtype="<u8"))


def _digests(line: str, rule: CopyRule) -> bytes:
    """Return eight bytes for each run of the line; a line no longer than a run gets a second, independent eight."""
    words = _WORD.findall(_FINAL_G.sub("", fold(_APOSTROPHE.sub("", line))).replace("著", "着"))
    if len(words) < rule.shortest_line:
        return b""
    runs = [" ".join(words[start : start + rule.run]) for start in range(max(1, len(words) - rule.run + 1))]
    if len(runs) == 1:
        runs.append(runs[0] + "\n")
    return b"".join([blake2b(run.encode(), digest_size=8).digest() for run in runs])
