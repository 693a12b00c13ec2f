"""A style's Markov chain: the corpus's own, mixed with the base pack's."""

import numpy as np

from models.arrays import Floats, Ints
from models.markov import STEPS_A_NAT, Markov
from models.training.style.words import NEW

HALF_SHARE_AT = 20_000  # transitions at which the corpus's chain has half of the most that it can have
MOST_SHARE = 0.8
# Uses lent to both sides of a word's ratio, by the size of the corpus: in a small one, two uses already tell.
PRIOR_AT, PRIOR_USES = (2000, 60_000), (1.0, 3.0)


def use_counts(chain: Markov) -> Floats:
    """A chain's frequencies are smoothed by one use each, which is all that its rarest token, a marker, has."""
    counts: Floats = np.exp(chain.frequency - chain.frequency.min()) - 1
    return counts


def base_frequency(base: Markov, origin: Ints) -> Floats:
    return np.where(origin == NEW, 0, np.exp(base.frequency[origin])).astype(np.float32)


def fondness(own: Markov, base: Markov, origin: Ints) -> Floats:
    """For each token, the log of how much more the corpus uses it than the base's text does."""
    counts = use_counts(own)
    prior = np.interp(counts.sum(), PRIOR_AT, PRIOR_USES)
    ratio: Floats = (counts + prior) / (counts.sum() * base_frequency(base, origin) + prior)
    return np.log(ratio)


def mixed_chain(own: Markov, base: Markov, origin: Ints) -> Markov:
    """A transition's lift is the mean of its two, weighted by each chain's part in the frequency of its word."""
    size, counts = len(origin), use_counts(own)
    share = MOST_SHARE * counts.sum() / (counts.sum() + HALF_SHARE_AT)
    own_part = share * counts / counts.sum()
    frequency = np.maximum(own_part + (1 - share) * base_frequency(base, origin), np.exp(base.frequency.min()) / 10)
    renumbered = np.append(np.flatnonzero(origin != NEW)[origin[origin != NEW].argsort()], size)
    (own_keys, own_lifts), (base_keys, base_lifts) = _entries(own, np.arange(size + 1)), _entries(base, renumbered)

    keys = np.union1d(own_keys, base_keys)
    weight = (own_part / frequency)[keys % size]
    odds = np.ones(len(keys))
    for part_keys, lifts, part_weight in ((own_keys, own_lifts, weight), (base_keys, base_lifts, 1 - weight)):
        at = keys.searchsorted(part_keys)
        odds[at] += part_weight[at] * np.expm1(lifts)
    states, fan_out = np.unique(keys // size, return_counts=True)
    return Markov.packed(frequency, states, fan_out, keys % size, np.log(odds))


def _entries(chain: Markov, renumbered: Ints) -> tuple[Ints, Floats]:
    """Each transition as one number, `state * size + word`, with its lift. `renumbered` ends with the new size."""
    arrays, size = chain.arrays, renumbered[-1]
    earlier, later = np.divmod(np.repeat(arrays["states"], arrays["fan_out"]), len(chain.frequency))
    keys = (renumbered[earlier] * size + renumbered[later]) * size + renumbered[arrays["words"]]
    return keys, (arrays["lifts"] / STEPS_A_NAT).astype(np.float32)
