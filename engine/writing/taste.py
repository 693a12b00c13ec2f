"""What the search values and how hard it looks. Rewards and costs are in nats, like the models' surprise."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Taste:
    # Rhyme
    depth_rewards: tuple[float, ...] = (1.0, 5.0, 2.9, 0.7)  # for the first matching syllable, the second, ...
    needed_share: float = 0.2  # of those, for syllables up to the last stress
    consonant_reward: float = 2.0  # for the same consonants at the end
    strength_reward: float = 3.0  # times the rhyme model's verdict on the finished pair
    inner_reward: float = 1.0  # for a word that chimes with one nearby
    weak_ending_cost: float = 2.0  # unchecked, every line ends like "morning" and the verse turns to singsong
    cue_credit: float = 0.5  # about what saying the cue costs, lent to the rows that have paid it
    cue_ending_cost: float = 5.0  # a key is the cheapest ending, and the line is then bent to lead up to it
    ending_words: int = 2  # how much of two endings is chosen together

    # Line
    syllables: int = 10
    syllable_credit: float = 1.6  # what a syllable costs on average, so that part-written lines can be compared
    word_reward: float = 0.3
    theme_reward: float = 2.0  # once a line
    answer_theme: float = 0.2  # the share of that for a line that answers a rhyme
    repeat_cost: float = 5.0  # for a content word that the verse has used
    opener_cost: float = 2.0  # for opening as an earlier line did
    drift: float = 0.5  # how far the seed turns the theme towards one of its neighbours
    whim: float = 0.15  # the seed's liking for each word
    pair_whim: float = 0.1  # for each pair of words
    ending_whim: float = 0.3
    sound_whim: float = 0.7  # for each rhyme sound, which leaves the best words on it free to be chosen
    second_opinion: float = 1.2  # the forward reading's weight; the backward one has 1
    critic_share: float = 7.0  # for praise that raises the log-odds of a good line by 1
    habit_share: float = 1.0

    # Effort
    hopeless: float = 8.0  # how far behind the best a part-written line is dropped
    endings: int = 32
    pairs: int = 14
    beam: int = 16
    alike: int = 3  # rows of the beam that may share a draft and a last word
    shortlist: int = 16
    drafts: int = 5
    moves: int = 2  # that a couplet chooses among
    key_moves: int = 4
    key_effort: float = 2.0  # few lines have room for a given word, so the search looks wider for one

    def for_a_key(self) -> Self:
        wider = {
            name: round(self.key_effort * getattr(self, name)) for name in ("endings", "pairs", "beam", "shortlist")
        }
        return replace(self, **wider)


_TIGHT = Taste()
TASTES = {
    "loose": replace(_TIGHT, depth_rewards=(0.0, 1.0, 0.5), inner_reward=0.0, endings=80, pairs=32, beam=36, drafts=8),
    "tight": _TIGHT,
    "dense": replace(
        _TIGHT,
        depth_rewards=(3.0, 11.0, 13.0, 4.0, 1.5, 1.0, 1.0, 1.0),
        needed_share=0.6,
        inner_reward=3.0,
        ending_words=3,
        whim=0.7,
        pair_whim=0.6,
        sound_whim=1.5,
        habit_share=5.0,  # few phrases rhyme this deep, so they wear out faster
        hopeless=14.0,
        endings=100,
        pairs=48,
        beam=40,
        alike=5,
        drafts=8,
    ),
}
