"""The tokens and inputs that training and the search agree on."""

from enum import IntEnum

VERSE_END, LINE_END, THING, NAME, PAUSE = range(5)
# THING stands for a word outside the vocabulary and NAME for a person's name, so a verse can say either.
MARKERS = ("<verse>", "<line>", "<thing>", "<name>", ",")
MOST_SYLLABLES = 24
PASSAGE_LINES = 8  # read together, in training and in measuring
Passage = list[list[str]]  # tokenised lines
UNGRADED = 4  # grades run from 0, a broken line, to 3, one worth posting
RATINGS = 3  # clean, edgy and profane; forbidden lines are never trained on


class Voice(IntEnum):
    """What kind of text a line is. The bot speaks in HOUSE, the voice of the project's own verses."""

    RAP = 0
    SONG = 1
    TALK = 2
    HOUSE = 3
    TAUGHT = 4  # verses read for what they know and not for their manner: the house's stories, and a teacher's


class Role(IntEnum):
    """A line's place in the rhyme scheme."""

    LOOSE = 0
    SETS_UP = 1
    ANSWERS = 2
    SETS_UP_LAST = 3
    ANSWERS_LAST = 4


class Move(IntEnum):
    """How a couplet's two lines make one sentence: what the first sets up, and the second pays off."""

    NONE = 0
    LIKE = 1  # a likeness, and what follows from it
    YOU = 2  # the rival's failing, and my opposite
    THEN = 3  # a humble start, and where I am now
    DOUBT = 4  # what they said, and my proof
    STILL = 5  # a hardship, and going on through it
    WHEN = 6  # what I do, and what happens
    SO = 7  # so good, that
    IF = 8  # a supposing, and my place in it
    GIFT = 9  # what I was given or taught, and how I live
    NEED = 10  # what I do without, and why
    DARE = 11  # a challenge, and how it will end
