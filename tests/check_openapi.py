"""Check the request bodies that the tests recorded against Discord's OpenAPI file.

TEST_RECORD_CALLS=/tmp/calls.jsonl ./run test tests/bot
.venv/bin/python tests/check_openapi.py openapi.json /tmp/calls.jsonl
"""

import json
import re
from pathlib import Path

import typer
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match


def with_string_ids(value, key=""):
    """The file wants every id as a string. Discord also takes the integers that discord.py sends."""
    if isinstance(value, dict):
        return {name: with_string_ids(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [with_string_ids(item, key) for item in value]
    return str(value) if key in ("id", "roles", "users") and isinstance(value, int) else value


def check(openapi: Path, calls: Path):
    spec = json.loads(openapi.read_bytes())
    routes = {re.sub(r"\{\w+\}", "[^/]+", path): methods for path, methods in spec["paths"].items()}
    recorded = [json.loads(line) for line in dict.fromkeys(calls.read_text("utf-8").splitlines())]
    misfits = 0
    for call in recorded:
        methods = next(methods for pattern, methods in routes.items() if re.fullmatch(pattern, call["path"]))
        schema = methods[call["method"].lower()]["requestBody"]["content"]["application/json"]["schema"]
        validator = Draft202012Validator(schema | {"components": spec["components"]})
        if error := best_match(validator.iter_errors(with_string_ids(call["body"]))):
            misfits += 1
            print(call["method"], call["path"][:30], error.json_path, error.message[:200])
    print(f"{len(recorded) - misfits} of {len(recorded)} request bodies fit.")
    raise typer.Exit(bool(misfits) or not recorded)


if __name__ == "__main__":
    typer.run(check)
