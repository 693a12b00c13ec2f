"""Teach a pretrained model the project's verses, then have it write many more for the LSTM to learn from.

The LSTM has read only lyrics. The teacher knows what goes with what in the world, and passes that on in its verses.
"""

import argparse
import gzip
import json
import lzma
import math
import random
import re
import time
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

LONGEST = 136  # tokens
VERSE_EPOCHS = 2
TEMPERATURE = 0.85
LEAST_SHARE = 0.03  # of the likeliest token's chance; rarer ones are where nonsense comes from
_SPACE_BY_HAN = re.compile(r" (?=[^\x00-\x7f])|(?<=[^\x00-\x7f]) ")


class Teacher:
    def __init__(self, model_name: str, line_end: str) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.tokenizer = AutoTokenizer.from_pretrained(model_name)
        config = AutoConfig.from_pretrained(model_name)
        config.is_decoder = True  # so that BERT, the best Chinese model of this size, learns to read left to right
        self.model = AutoModelForCausalLM.from_pretrained(model_name, config=config, dtype=torch.float32).to(
            self.device
        )
        self.line_end = line_end
        self.edge = self.tokenizer.eos_token_id if self.tokenizer.eos_token else self.tokenizer.sep_token_id

    def encode(self, verses: list[list[str]]) -> list[list[int]]:
        """Each verse is its subject, then its lines."""
        texts = ["".join(line + self.line_end for line in verse) for verse in verses]
        return [
            [self.edge, *ids, self.edge][:LONGEST] for ids in self.tokenizer(texts, add_special_tokens=False).input_ids
        ]

    def loss(self, verses: list[list[int]]) -> Tensor:
        ids = pad_sequence([torch.tensor(verse) for verse in verses], True, -100).to(self.device)
        with torch.autocast(self.device.type, torch.bfloat16):
            logits = self.model(ids[:, :-1].clamp(min=0), use_cache=False).logits
            return functional.cross_entropy(logits.flatten(0, 1), ids[:, 1:].flatten())

    def study(self, verses: list[list[int]], held_out: list[list[int]], epochs: int, size: int, rate: float) -> None:
        optimiser = torch.optim.AdamW(self.model.parameters(), rate, weight_decay=0.1, fused=True)
        steps = epochs * math.ceil(len(verses) / size)
        schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 20, 1 - step / steps))
        for _ in range(epochs):
            self.model.train()
            random.shuffle(verses)
            for start in range(0, len(verses), size):
                torch.autograd.backward(self.loss(verses[start : start + size]))
                torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
                optimiser.step()
                optimiser.zero_grad()
                schedule.step()
            self.model.eval()
            with torch.no_grad():
                print(f"held-out perplexity a token {self.loss(held_out).exp():.1f}", flush=True)

    @torch.no_grad()
    def write(self, subjects: list[str], sayable: Tensor) -> list[list[str]]:
        """Rows step together from the first token; each is fed its subject and then left to write."""
        prompts = [torch.tensor(ids[:-1]) for ids in self.encode([[subject] for subject in subjects])]
        ids = functional.pad(pad_sequence(prompts, True, -1), (0, LONGEST), value=-1)[:, :LONGEST].to(self.device)
        past = None
        for place in range(1, LONGEST):
            step = self.model(ids[:, place - 1 : place], past_key_values=past, use_cache=True)
            past = step.past_key_values
            chances = (step.logits[:, 0, sayable].float() / TEMPERATURE).softmax(1)
            chances *= chances >= LEAST_SHARE * chances.amax(1, keepdim=True)
            drawn = sayable[(chances / torch.empty_like(chances).exponential_()).argmax(1)]
            ids[:, place] = drawn.where(ids[:, place] < 0, ids[:, place])
        ended = [row[: row.index(self.edge)] for row in ids[:, 1:].tolist() if self.edge in row]
        texts = self.tokenizer.batch_decode(ended, clean_up_tokenization_spaces=False)
        return [[line.strip() for line in _SPACE_BY_HAN.sub("", text).split(self.line_end)[:-1]] for text in texts]


def teach(model_name: str, lessons_file: Path, out: Path, minutes: float, rows: int) -> None:
    torch.manual_seed(0)
    random.seed(0)
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans afresh for every length
    lessons = json.loads(lzma.decompress(lessons_file.read_bytes()))
    teacher = Teacher(model_name, lessons["line_end"])
    verses, held_out = teacher.encode(lessons["verses"]), teacher.encode(lessons["held_out"])
    if lessons["lyrics"]:
        teacher.study(teacher.encode(lessons["lyrics"]), held_out, epochs=2, size=96, rate=2.5e-4)
    teacher.study(verses, held_out, VERSE_EPOCHS, size=32, rate=1.5e-4 if lessons["lyrics"] else 4e-4)

    known = verses + teacher.encode([[word, f" {word}"] for word in lessons["subjects"]])
    sayable = torch.tensor(sorted({token for verse in known for token in verse}), device=teacher.device)
    teacher.model.bfloat16()
    out.mkdir(parents=True, exist_ok=True)
    stop, part = time.monotonic() + 60 * minutes, 0
    while time.monotonic() < stop:
        written = teacher.write(random.choices(lessons["subjects"], k=rows), sayable)
        text = "".join("# " + "\n".join(verse) + "\n\n" for verse in written if len(verse) > 2)
        with gzip.open(out / f"taught-{part % 4}.txt.gz", "at", 4, encoding="utf-8") as file:
            file.write(text)
        part += 1
        print(f"{part * rows} verses", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", help="a model's name on Hugging Face, or its folder")
    parser.add_argument("lessons", type=Path, help="the lessons.json.xz that models.training.prepare wrote")
    parser.add_argument("out", type=Path, help="a folder for the verses")
    parser.add_argument("--minutes", type=float, required=True, help="of writing")
    parser.add_argument("--rows", type=int, default=6144, help="verses written at once")
    options = parser.parse_args()
    teach(options.model, options.lessons, options.out, options.minutes, options.rows)
