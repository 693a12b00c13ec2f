"""From an operator's files to a published style."""

import math
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file

from models.corpus import CorpusError
from models.corpus_drops import Dropped
from models.language import LanguageCode
from models.manifest import FORMAT_VERSION, checksum
from models.pack import Pack, load_pack
from models.styles import Styles
from models.tokens import THING, Voice
from models.training.columns import write_passages
from models.training.passages import Passages
from models.training.songs import Song
from models.training.style.lyrics import FEWEST_LINES, Corpus, cleaned, parted, read_corpus
from models.training.style.measure import passages_of, perplexity
from models.training.style.networks import Adaptation
from models.training.style.parts import write_parts
from models.training.style.words import NEW, Words, style_words
from models.training.workshop import Watcher, Workshop, open_workshop

LANGUAGE_NAMES = {"en": "English", "zh": "Mandarin"}
LEAST_KNOWN = 0.55  # of its words, for a corpus to pass as the language that it was taken for
LEAST_LEARNING = 1 / 3  # of the minutes, however long the reading took
PASSAGES_A_STEP = 16
PASSES, FEWEST_STEPS = 1.5, 12
SAVE_SECONDS = 5.0
SHOWN = 10  # files, and words


def train_style(
    paths: Sequence[Path], styles: Styles, name: str, language: LanguageCode | None, minutes: float, watcher: Watcher
) -> Path:
    began = time.monotonic()
    corpus = read_corpus(paths)
    base = load_pack(language or corpus.language())
    watcher.say(f"Read {_counted(len(corpus.songs), 'song')} from {_counted(corpus.files, 'file')}.")
    for reason in corpus.skipped[:SHOWN]:
        watcher.say(f"  Skipped: {reason}.")
    if len(corpus.skipped) > SHOWN:
        watcher.say(f"  Skipped {len(corpus.skipped) - SHOWN:,} more.")
    watcher.say(f"The language is {LANGUAGE_NAMES[base.language.code]}.")

    shipped = [checksum(part) for part in sorted(base.folder.glob("*.*"))]
    with open_workshop(styles, name, corpus.digest(), str(shipped)) as workshop:
        if prepared := workshop.recall("prepared"):
            watcher.say("Resuming an interrupted run.")
            watcher.say(prepared["account"])
        else:
            songs, account = _songs(corpus, base, language is None, watcher)
            _prepare(corpus, songs, base, workshop, watcher)
            prepared = {
                "account": account,
                "lines": sum(len(song.lines) for song in songs if not song.held_out),
                "held_out": passages_of([song for song in songs if song.held_out]),
                "seconds": time.monotonic() - began,
            }
            workshop.note("prepared", prepared)
            del songs
        manifest = base.manifest.model_copy(
            update={
                "format_version": FORMAT_VERSION,
                "corpus_sha256": corpus.digest(),
                "lines": base.manifest.lines | {"style": prepared["lines"]},
                "parts": "",
            }
        )
        manifest.save(workshop.pack)
        _adapt(base, workshop, max(60 * minutes - prepared["seconds"], 60 * minutes * LEAST_LEARNING), watcher)

        before, after = (perplexity(pack, base, prepared["held_out"]) for pack in (base, Pack(workshop.pack)))
        held_out = _counted(sum(map(len, prepared["held_out"])), "held-out line")
        watcher.say(f"Perplexity of {held_out}: {before:.1f} under the shipped pack, {after:.1f} under the style.")
        if after >= before:
            watcher.say("That is no gain: the shipped pack already knows text like this. One artist's gives more.")
        manifest.figures = {"shipped_perplexity": round(before, 2), "perplexity": round(after, 2)}
        manifest.save(workshop.pack)
        return workshop.publish(styles, name)


def _songs(corpus: Corpus, base: Pack, language_is_a_guess: bool, watcher: Watcher) -> tuple[list[Song], str]:
    """The songs, and an account of what was kept and dropped."""
    dropped, kept = Dropped(), []
    for done, lines in enumerate(cleaned(corpus.songs, base.language, dropped), 1):
        kept.append(lines)
        watcher.progress("Cleaning", done / len(corpus.songs))
    count = sum(map(len, kept))
    reasons = [f"  {number:>9,}  {reason}" for reason, number in dropped.most_common() if number]
    account = "\n".join(
        [f"Kept {_counted(count, 'line')} and dropped {dropped.total():,}{':' if reasons else '.'}", *reasons]
    )
    language = LANGUAGE_NAMES[base.language.code]
    if count < FEWEST_LINES:
        raise CorpusError(f"That is too little: a style needs {FEWEST_LINES} different lines of {language}. {account}")
    words = [word for lines in kept for line in lines[:: count // 2000 + 1] for word in line.words]
    known = np.mean([token != THING for token, _ in base.vocabulary.encode(words)])
    if language_is_a_guess and known < LEAST_KNOWN:
        raise CorpusError(
            f"This does not read as English or Mandarin: {1 - known:.0%} of its words are unknown. "
            f"If it is {language}, give --language {base.language.code}."
        )
    watcher.say(account)
    return parted(kept), account


def _prepare(corpus: Corpus, songs: list[Song], base: Pack, workshop: Workshop, watcher: Watcher) -> None:
    watcher.progress("Counting words", 0)
    words = style_words(base, [song for song in songs if not song.held_out])
    admitted = words.vocabulary.words[base.vocabulary.clean : words.vocabulary.clean]
    watcher.say(
        f"Learned {_counted(int((words.origin == NEW).sum()), 'new word')}. Clean verses gain {len(admitted):,}"
        + (f", such as: {' '.join(admitted[:SHOWN])}" if admitted else ".")
    )
    watcher.progress("Counting words", 0.15)
    write_passages(songs, words.vocabulary, words.themes, base.language, workshop.folder / "passages.npz")
    watcher.progress("Counting words", 0.35)
    write_parts(base, words, corpus, songs, workshop.pack)
    watcher.progress("Counting words", 1)


def _adapt(base: Pack, workshop: Workshop, seconds: float, watcher: Watcher) -> None:
    """The schedule is laid over the seconds or the passes, whichever run out first."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    passages, style = Passages(workshop.folder / "passages.npz", device), Pack(workshop.pack)
    adaptation = Adaptation(base, Words.of(style.vocabulary, style.themes, base), passages)
    pool = passages.first_lines(Voice.RAP, held_out=False)
    pool = pool[torch.randperm(len(pool), generator=torch.Generator().manual_seed(0))]
    steps = max(FEWEST_STEPS, math.ceil(PASSES * len(pool) / PASSAGES_A_STEP))

    checkpoint, step, spent = workshop.folder / "checkpoint.safetensors", 0, 0.0
    if checkpoint.exists():
        learned = load_file(checkpoint)
        step, spent = int(learned.pop("step")), float(learned.pop("spent"))
        adaptation.restore(learned)
    began, saved = time.monotonic() - spent, spent
    stage = "Learning on the GPU" if device.type == "cuda" else "Learning"
    while (done := max(step / steps, spent / seconds)) < 1:
        watcher.progress(stage, done)
        adaptation.learn(pool[(step * PASSAGES_A_STEP + torch.arange(PASSAGES_A_STEP)) % len(pool)], 1 - done)
        step, spent = step + 1, time.monotonic() - began
        if spent - saved >= SAVE_SECONDS:
            place = {"step": torch.tensor(step), "spent": torch.tensor(spent)}
            save_file(adaptation.learned() | place, workshop.folder / "incoming")
            (workshop.folder / "incoming").replace(checkpoint)
            saved = spent
    watcher.progress(stage, 1)
    adaptation.save(workshop.pack)


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
