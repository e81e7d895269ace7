"""The file of the transformer that ships with the course: plain arrays, with its merges."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from helpers.files import replacing
from helpers.language.byte_pairs import Tokeniser
from helpers.maths.transformer import Part


def save(path: Path, model: Sequence[Part], tokeniser: Tokeniser) -> None:
    """Keep the weights in float16. An array's name is its part, its layer and its place."""
    arrays: dict[str, Any] = {
        f"{number}.{name}.{place}": array.astype(np.float16)
        for number, part in enumerate(model)
        for name, pair in part.items()
        for place, array in enumerate(pair)
    }
    merges = np.frombuffer(json.dumps(tokeniser.merges).encode(), np.uint8)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, merges=merges, **arrays)


def load(path: Path) -> tuple[list[Part], Tokeniser]:
    parts: dict[str, Part] = {}
    with np.load(path, allow_pickle=False) as arrays:
        for key in (key for key in arrays if key != "merges"):
            number, name, _ = key.split(".")
            part = parts.setdefault(number, {})
            part[name] = (*part.get(name, ()), arrays[key].astype(np.float32))
        return list(parts.values()), Tokeniser(json.loads(arrays["merges"].tobytes()))
