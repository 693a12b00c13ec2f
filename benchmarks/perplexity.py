"""Held-out perplexity of the three writers that search: `sixteen evaluate`'s figures, without its verses.

python -m benchmarks.perplexity en path/to/en-rap.test.jsonl.gz
"""

import argparse
import json
from pathlib import Path

from engine.evaluation.held_out import read_passages
from engine.evaluation.prediction import writer_prediction
from engine.writing.writers import Writer
from models.pack import load_pack

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("corpus", type=Path)
    options = parser.parse_args()
    pack = load_pack(options.language)
    passages, size = read_passages([options.corpus], pack.language), len(pack.vocabulary.words)
    names = ("markov", "lstm", "hybrid")
    print(json.dumps({name: writer_prediction(Writer(pack, name, size), passages) for name in names}))
