"""Race the course's trainer, reader and scorer against gensim and fasttext, on Linux.

The corpus is lower-case English without punctuation, a paragraph on each line, so that every
contender finds the same words in it. docs/performance.md has the method and the current figures.
"""

import argparse
import importlib.util
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from contenders import RACES, Result, alone
from texts import plain_copy
from threadpoolctl import threadpool_info

from helpers import datasets
from helpers.files import replacing

MOST_POINTS_BEHIND = 0.01


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a text file, compressed or not")
    parser.add_argument("--only", nargs="+", choices=RACES, default=list(RACES))
    parser.add_argument("--repeats", type=int, choices=range(1, 100), default=3, metavar="N")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="also save every run here")
    arguments = parser.parse_args()
    peers = {who for race in arguments.only for who in RACES[race]}
    if "compiled" in peers and not importlib.util.find_spec("numba"):
        parser.error("numba is missing. Run: pip install -e '.[fast]'")
    if "gensim" in peers and not importlib.util.find_spec("gensim"):
        parser.error("gensim is missing. Run: pip install -e '.[peers]'")
    if "fasttext" in peers and not shutil.which("fasttext"):
        parser.error("fasttext is missing. Run: sudo apt install fasttext")

    runs = ["race,who,seed,seconds,megabytes,analogies,wordsim"]
    with tempfile.TemporaryDirectory() as folder:
        text, quarter, vectors = (Path(folder) / n for n in ("all.txt", "quarter.txt", "v.bin"))
        tokens = plain_copy([arguments.corpus], text), plain_copy([text], quarter, 0.25)
        if "scoring" in arguments.only:
            datasets.wikipedia_vectors().save(vectors)
        blas = threadpool_info()[0]
        print(f"{tokens[0]:,} tokens, and {tokens[1]:,} for subwords.", end=" ")
        print(f"BLAS: {blas['internal_api']} {blas['version']} {blas.get('architecture', '')}\n")
        print("| race | who | seconds (range) | peak MB | analogies | WordSim-353 | speed |")
        print("|---|---|---|---|---|---|---|")
        for race in arguments.only:
            file = {"subwords": quarter, "scoring": vectors}.get(race, text)
            results: dict[str, list[Result]] = {who: [] for who in RACES[race]}
            for seed in range(arguments.repeats):  # in turns, so that a busy spell slows them all
                for who, contender in RACES[race].items():
                    results[who].append(result := alone(contender, file, seed))
                    figures = ("" if x is None else f"{x:.4f}" for x in vars(result).values())
                    runs.append(",".join([race, who, str(seed), *figures]))
            *_, theirs = results.values()
            for who, own in results.items():
                ratio = "" if own is theirs else verdict(own, theirs)
                print(f"| {race} | {who} | {_figures(own)} | {ratio} |", flush=True)
            if arguments.csv:  # after each race, so that an interrupt loses one at most
                with replacing(arguments.csv) as scratch:
                    scratch.write_text("\n".join(runs) + "\n", encoding="utf-8")


def verdict(ours: list[Result], theirs: list[Result]) -> str:
    """Give the ratio of the median times, unless our vectors are more than a point worse."""
    ratio = _median(theirs, "seconds") / _median(ours, "seconds")
    if ours[0].analogies is not None:
        behind = _median(theirs, "analogies") - _median(ours, "analogies")
        if behind > MOST_POINTS_BEHIND:
            return f"does not count: {100 * behind:.1f} points behind"
    return f"{ratio:.1f}x"


def _figures(results: list[Result]) -> str:
    seconds = [result.seconds for result in results]
    cells = [
        f"{statistics.median(seconds):.3g} ({min(seconds):.3g} to {max(seconds):.3g})",
        f"{max(result.megabytes for result in results):,.0f}",
        "" if results[0].analogies is None else f"{_median(results, 'analogies'):.1%}",
        "" if results[0].wordsim is None else f"{_median(results, 'wordsim'):.3f}",
    ]
    return " | ".join(cells)


def _median(results: list[Result], figure: str) -> float:
    return float(statistics.median(getattr(result, figure) for result in results))


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(str(error))
