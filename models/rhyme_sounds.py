"""How alike two English vowels, or two runs of consonants, sound to a rapper. Each is a number from 0 to 1."""

from __future__ import annotations

from functools import cache, lru_cache

from models.language import Syllable

# Manner, then place from the lips back, then voice.
_CONSONANTS = {
    "P": ("stop", 0, False), "B": ("stop", 0, True), "T": ("stop", 2, False), "D": ("stop", 2, True),
    "K": ("stop", 4, False), "G": ("stop", 4, True), "CH": ("hiss", 3, False), "JH": ("hiss", 3, True),
    "F": ("breath", 0, False), "V": ("breath", 0, True), "TH": ("breath", 1, False), "DH": ("breath", 1, True),
    "S": ("hiss", 2, False), "Z": ("hiss", 2, True), "SH": ("hiss", 3, False), "ZH": ("hiss", 3, True),
    "HH": ("breath", 5, False), "M": ("nasal", 0, True), "N": ("nasal", 2, True), "NG": ("nasal", 4, True),
    "L": ("liquid", 2, True), "R": ("liquid", 3, True), "W": ("glide", 0, True), "Y": ("glide", 3, True),
}  # fmt: skip
_OBSTRUENTS = {"stop", "hiss", "breath"}
_SWALLOWED = {"S", "Z", "T", "D"}  # often dropped after another sound, so they cost less to leave unmatched
_NASALS = ("M", "N", "NG")


def coda_similarity(a: str, b: str) -> float:
    """1 for the same consonants, about 0.8 for time and mine, 0 for nothing in common. Phones are space-separated."""
    return 1.0 if a == b else _aligned_similarity(a, b)


@lru_cache(maxsize=20_000)
def _aligned_similarity(a: str, b: str) -> float:
    """One minus a weighted edit distance, over the cost of matching nothing."""
    first, second = a.split(), b.split()
    row = [0.0]
    for phone in second:
        row.append(row[-1] + _gap(phone))
    for phone in first:
        above, row = row, [row[0] + _gap(phone)]
        for index, other in enumerate(second):
            swapped = above[index] + 1 - _consonant_similarity(phone, other)
            row.append(min(swapped, above[index + 1] + _gap(phone), row[-1] + _gap(other)))
    return max(0.0, 1 - row[-1] / max(len(first), len(second)))


def _gap(phone: str) -> float:
    return 0.55 if phone in _SWALLOWED else 0.9


@cache
def _consonant_similarity(a: str, b: str) -> float:
    if a == b:
        return 1.0
    (manner_a, place_a, voice_a), (manner_b, place_b, voice_b) = _CONSONANTS[a], _CONSONANTS[b]
    if manner_a == manner_b:
        base = 0.3 if manner_a == "liquid" else 0.65
    else:
        base = 0.35 if {manner_a, manner_b} <= _OBSTRUENTS else 0.0
    return base + 0.12 * (voice_a == voice_b) + 0.1 * (place_a == place_b)


def heard_vowel(syllable: Syllable, after: str) -> str:
    """The vowel as the consonants `after` it colour it: "beer" and "bit" share a symbol but not a sound."""
    vowel, following = syllable.final[:-1], after.partition(" ")[0]
    if not syllable.stressed and vowel in ("AH", "IH", "UH"):
        return "@L" if following == "L" and syllable.coda else "@"
    if following == "R":
        return {"IH": "IR", "IY": "IR", "EH": "AIR", "EY": "AIR", "AE": "AIR", "AO": "OR", "OW": "OR", "AA": "AR",
                "UH": "UR", "UW": "UR"}.get(vowel, vowel)  # fmt: skip
    if following in _NASALS and vowel in ("IH", "EH"):
        return vowel + "N"
    if following == "L" and vowel in ("IH", "IY"):
        return vowel + "L"
    return vowel


def _pairs(table: dict[float, str]) -> dict[tuple[str, str], float]:
    pairs = [(pair.split("-"), likeness) for likeness, listed in table.items() for pair in listed.split()]
    return {key: likeness for (a, b), likeness in pairs for key in ((a, b), (b, a))}


# Vowels that American accents merge, or nearly: cot and caught, pin and pen, feel and fill, door and dough.
_NEAR_VOWELS = _pairs({
    0.9: "AA-AO IH-IHN IH-IHL EH-EHN IY-IYL @-@L",
    0.7: "IHN-EHN IHL-IYL OR-UR AA-AR OR-OW @-IH @-IHN @-AH @-ER",
    0.5: "IR-IY IR-IYL OR-AO AO-AR UR-UW AIR-EH @-IHL @-EH @-EHN @L-OW @L-UH @L-ER @L-AH @-UH",
})  # fmt: skip


def vowel_similarity(a: str, b: str) -> float:
    """Likeness of two results of `heard_vowel`."""
    return 1.0 if a == b else _NEAR_VOWELS.get((a, b), 0.0)
