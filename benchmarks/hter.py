"""HTER beside sacrebleu's TER on MLQE-PE, and the command on a million pairs.

Times are CPU time on one core, tokenizing included. Each of our figures comes from a new process, so
no cache of words is warm; the kernel is already compiled.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import scoring
from scoring.ter import engine
from scoring.ter.morphemes import missing_segmenter
from tests.scoring.ter.data import PAIRS, mlqe
from tests.support import shared

SHAPES = {"sentences": 1, "paragraphs": 5}
# sacrebleu would need minutes for every paragraph, so both sides get every nth segment.
EVERY = {"sentences": 1, "paragraphs": 3}


def corpus(shape: str, tokenizer: str) -> list[list[str]]:
    if tokenizer != "morphemes":
        parts = [mlqe(pair, SHAPES[shape]) for pair in PAIRS]
        return [[text for part in parts for text in part[side]][:: EVERY[shape]] for side in (0, 1)]
    # Real Basque, with the last two words of each sentence exchanged and its first one dropped.
    lines = shared("basque/newstest2019-ref.eus.txt").read_text(encoding="utf-8").splitlines()
    changed = [" ".join([*words[1:-2], *words[:-3:-1]]) for words in map(str.split, lines)]
    size = SHAPES[shape]
    return [[" ".join(side[at : at + size]) for at in range(0, len(side), size)] for side in (changed, lines)]


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def ours(shape: str, tokenizer: str) -> tuple[float, float, int]:
    """Microseconds a segment on the first call, peak megabytes, and segments over budget."""
    translations, post_edits = corpus(shape, tokenizer)
    scoring.hter(["warm"], ["up"])
    start = cpu_seconds()
    result = scoring.hter(translations, post_edits, tokenizer, tokenizer == "whitespace", language="eu")
    seconds = cpu_seconds() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return seconds / len(translations) * 1e6, peak, result.over_budget


def sacrebleu(shape: str, tokenizer: str) -> float:
    from sacrebleu import TER

    translations, post_edits = corpus(shape, tokenizer)
    start = cpu_seconds()
    TER().corpus_score(translations, [post_edits])
    return (cpu_seconds() - start) / len(translations) * 1e6


def compare() -> None:
    tokenizers = ["whitespace", "words", "characters", *["morphemes"] * (not missing_segmenter("eu"))]
    print("segments   tokenizer     µs each  sacrebleu   ratio  peak MB  over budget")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        for shape in SHAPES:
            for tokenizer in tokenizers:
                if tokenizer in ("whitespace", "morphemes"):
                    theirs = fresh.submit(sacrebleu, shape, tokenizer).result()
                each, peak, over = fresh.submit(ours, shape, tokenizer).result()
                figures = f"{each:>10,.1f}{theirs:>11,.0f}{theirs / each:>8,.1f}{peak:>9.0f}{over:>13}"
                print(f"{shape:<11}{tokenizer:<11}{figures}", flush=True)
    print("sacrebleu always counts whitespace tokens. Morphemes are Basque, loading the analysers included.")


def command(pairs: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("mt", "pe")]
        for path, texts in zip(paths, corpus("sentences", "words"), strict=True):
            with path.open("w", encoding="utf-8") as file:
                file.writelines(f"{texts[index % len(texts)]}\n" for index in range(pairs))
        with Path(folder, "result").open("w+") as result:
            start = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, "-m", "evalplatform", "hter", *paths, "--json"], stdout=result
            )
            usage = os.wait4(process.pid, 0)[2]
            seconds = time.perf_counter() - start
            result.seek(0)
            scored = len(json.load(result, object_hook=lambda each: each.get("segments")))
    cpu, peak = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    print(f"hter --json, {scored:>9,} pairs: {seconds:.1f} s ({cpu:.1f} s of CPU), {peak:.0f} MB")


if __name__ == "__main__":
    engine.warm_up()
    compare()
    command(10)
    command(1_000_000)
