"""One result for each system: a writer, one of Li's models, or the held-out songs themselves."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from statistics import median

import torch

from engine.evaluation.prediction import li_prediction, writer_prediction
from engine.evaluation.verses import Verse, likeness, verse_figures
from engine.request import Refusal, VerseRequest
from engine.verse import write_verse
from engine.writing.writers import Writer
from models.li.runs import Run
from models.li.windows import sample_lines
from models.pack import Pack
from models.screen import unfit_for_clean_verse
from models.tokens import Passage


@dataclass
class Result:
    name: str
    figures: dict[str, float]
    samples: list[Verse] = field(default_factory=list)


@dataclass(frozen=True)
class Evaluation:
    """The requests and the held-out text that every system gets."""

    pack: Pack
    requests: list[VerseRequest]
    passages: list[Passage]
    samples: int

    def of_writer(self, name: str) -> Result:
        requests = [request.model_copy(update={"writer": name}) for request in self.requests]
        result = self._written(name, write_verse, requests)
        if self.passages:
            # The flow writer's words are the chain's.
            writer = Writer(self.pack, "markov" if name == "flow" else name, len(self.pack.vocabulary.words))
            result.figures = writer_prediction(writer, self.passages) | result.figures
        return result

    def of_li(self, name: str, run: Run) -> Result:
        """Li's models take nothing from a request but its seed and its length."""
        barred = torch.tensor([unfit_for_clean_verse(word) for word in run.words])

        def write(request: VerseRequest) -> Verse:
            lines = sample_lines(run.model, request.bars, barred, request.seed)
            return [self.pack.language.join([run.words[token] for token in line]) for line in lines]

        result = self._written(name, write, self.requests)
        result.figures = li_prediction(run, self.passages) | result.figures
        return result

    def of_held_out(self) -> Result:
        verses = [list(map(self.pack.language.join, passage)) for passage in self.passages[: len(self.requests)]]
        return Result("held-out songs", verse_figures(verses, self.pack))

    def _written(self, name: str, write: Callable[[VerseRequest], Verse], requests: list[VerseRequest]) -> Result:
        verses, seconds = [], []
        for request in requests:
            started = time.perf_counter()
            try:
                verses.append(write(request))
            except Refusal:
                continue
            seconds.append(time.perf_counter() - started)
        figures = {"refused": 1 - len(verses) / len(requests)}
        if verses:
            references = [self.pack.language.join(words) for passage in self.passages for words in passage]
            figures |= (likeness(verses, references) if references else {}) | verse_figures(verses, self.pack)
            figures["ms"] = 1000 * median(seconds)
        return Result(name, figures, list(filter(self._is_showable, verses))[: self.samples])

    def _is_showable(self, verse: Verse) -> bool:
        """Nothing screens Li's models as they write, and they may recite."""
        return not any(
            self.pack.fingerprints.repeats(line) or unfit_for_clean_verse(line, asked_for=True) for line in verse
        )
