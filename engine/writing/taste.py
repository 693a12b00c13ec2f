"""What the search values. Rewards and costs are in nats, like the models' surprise."""

from dataclasses import dataclass, field, replace

from engine.writing.effort import Effort


@dataclass(frozen=True)
class Taste:
    # Rhyme
    depth_rewards: tuple[float, ...] = (0.5, 3.3, 4.0, 0.6)  # for the first matching syllable, the second, ...
    needed_share: float = 0.2  # of those, for syllables up to the last stress
    consonant_reward: float = 2.0  # for the same consonants at the end
    strength_reward: float = 3.0  # times the rhyme model's verdict on the finished pair
    inner_reward: float = 1.4  # for a word that chimes with one nearby
    cue_credit: float = 4.0  # about what saying the cue costs, lent to the rows that have paid it
    cue_ending_cost: float = 1.0  # a key is the cheapest ending, and the line is then bent to lead up to it
    ending_words: int = 2  # how much of two endings is chosen together

    # Line
    syllables: int = 10
    syllable_credit: float = 1.1  # what a syllable costs on average, so that part-written lines can be compared
    word_reward: float = 0.5
    theme_reward: float = 2.0  # once a line
    answer_theme: float = 0.6  # the share of that for a line that answers a rhyme
    repeat_cost: float = 4.0  # for a content word that the verse has used
    opener_cost: float = 1.5  # for opening as an earlier line did
    same_move_cost: float = 25.0  # for two couplets of one run
    focus: float = 1.35  # how much louder the networks hear the theme than they did in training
    drift: float = 0.3  # how far the seed turns the theme towards one of its neighbours
    whim: float = 0.2  # the seed's liking for each word
    pair_whim: float = 0.15  # for each pair of words
    ending_whim: float = 0.3
    sound_whim: float = 0.7  # for each rhyme sound, which leaves the best words on it free to be chosen
    second_opinion: float = 2.0  # the forward reading's weight; the backward one has 1
    critic_share: float = 9.0  # for praise that raises the log-odds of a good line by 1
    habit_share: float = 1.2
    ending_habit_share: float = 4.0
    phrase_reward: float = 2.6  # for each word that begins a run which the house has written
    heard_cost: float = 1.0  # for each that begins a run which the audience has just heard
    heard_ending_cost: float = 2.0

    effort: Effort = field(default_factory=Effort)


_TIGHT = Taste()
TASTES = {
    "loose": replace(_TIGHT, depth_rewards=(0.0, 1.0, 0.5), inner_reward=0.0, effort=Effort().times(2)),
    "tight": _TIGHT,
    "dense": replace(
        _TIGHT,
        depth_rewards=(3.0, 10.0, 12.0, 5.0, 2.0, 1.0, 1.0, 1.0),
        needed_share=0.6,
        inner_reward=6.8,
        ending_words=3,
        whim=0.5,
        pair_whim=0.4,
        sound_whim=1.5,
        second_opinion=1.4,
        habit_share=6.0,  # few phrases rhyme this deep, so they wear out faster
        phrase_reward=1.0,
        effort=Effort(hopeless=10.0, pairs=64, answerable=32, answer_endings=96, for_a_key=1.2),
    ),
}
