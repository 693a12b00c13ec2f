"""What the search values and how hard it looks. Rewards and costs are in nats, like the models' surprise."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Taste:
    # Rhyme
    depth_rewards: tuple[float, ...] = (1.0, 4.6, 1.8, 1.0)  # for the first matching syllable, the second, ...
    needed_share: float = 0.2  # of those, for syllables up to the last stress
    consonant_reward: float = 3.0  # for the same consonants at the end
    strength_reward: float = 4.0  # times the rhyme model's verdict on the finished pair
    inner_reward: float = 1.5  # for a word that chimes with one nearby
    weak_ending_cost: float = 2.0  # unchecked, every line ends like "morning" and the verse turns to singsong
    ending_words: int = 2  # how much of two endings is chosen together

    # Line
    syllables: int = 10
    syllable_credit: float = 1.6  # what a syllable costs on average, so that part-written lines can be compared
    word_reward: float = 0.6
    theme_reward: float = 2.5  # once a line
    answer_theme: float = 1.0  # the share of that for a line that answers a rhyme
    repeat_cost: float = 5.0  # for a content word that the verse has used
    opener_cost: float = 2.0  # for opening as an earlier line did
    drift: float = 0.4  # how far the seed turns the theme towards one of its neighbours
    whim: float = 0.15  # the seed's liking for each word
    pair_whim: float = 0.0
    ending_whim: float = 0.6
    second_opinion: float = 0.8  # the forward reading's weight; the backward one has 1
    critic_share: float = 10.0  # for a grade's worth of praise
    habit_share: float = 1.0

    # Effort
    hopeless: float = 8.0  # how far behind the best a part-written line is dropped
    endings: int = 36
    pairs: int = 16
    beam: int = 20
    alike: int = 3  # rows of the beam that may share a draft and a last word
    shortlist: int = 9
    drafts: int = 5


_TIGHT = Taste()
TASTES = {
    "loose": replace(_TIGHT, depth_rewards=(0.0, 1.0, 0.5), inner_reward=0.0),
    "tight": _TIGHT,
    "dense": replace(
        _TIGHT,
        depth_rewards=(3.0, 12.0, 15.0, 8.0, 4.0, 3.0, 3.0, 3.0),
        needed_share=0.6,
        inner_reward=4.2,
        ending_words=3,
        habit_share=3.0,  # few phrases rhyme this deep, so they wear out faster
        hopeless=14.0,
        endings=100,
        pairs=48,
        beam=40,
        alike=5,
        shortlist=14,
        drafts=8,
    ),
}
