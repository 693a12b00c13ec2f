"""Put prepared parts and trained weights together as a pack."""

import argparse
import json
import shutil
from dataclasses import asdict
from pathlib import Path

from models.habits import Habits
from models.manifest import FORMAT_VERSION, Manifest
from models.training.recipe import read_recipe


def assemble(recipe_file: Path, prepared: Path, weights: Path, pack: Path) -> None:
    recipe = read_recipe(recipe_file)
    pack.mkdir(parents=True, exist_ok=True)
    for part in [*(prepared / "pack").iterdir(), *weights.glob("*.safetensors"), weights / "curve.json"]:
        # A running worker may have the old file mapped, so it is replaced and not written over.
        shutil.copyfile(part, pack / "incoming").replace(pack / part.name)
    (pack / "themes.safetensors").unlink(missing_ok=True)  # format 1's, which would be read first
    if not (pack / "habits.npz").exists():
        Habits().save(pack / "habits.npz")
    manifest = Manifest(
        format_version=FORMAT_VERSION,
        language=recipe.language,
        recipe=asdict(recipe),
        figures=json.loads((weights / "curve.json").read_text())[-1],
        **json.loads((prepared / "summary.json").read_text()),
    )
    manifest.save(pack)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("recipe", "prepared", "weights", "pack"):
        parser.add_argument(name, type=Path)
    options = parser.parse_args()
    assemble(options.recipe, options.prepared, options.weights, options.pack)
