"""Input past each stated limit, sent to a server whose memory and CPU time are capped."""

import gzip
import http.client
import resource
import time

from annotations.formats import limits
from tests.formats.examples import open_document

SPARE_MEMORY = 2**30
SPARE_CPU_SECONDS = 30
LANGUAGES = {"source_language": "en", "target_language": "de"}


def oversized_files():
    """A gzip file may have many members, so a huge one is quick to make."""
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
    unit = '<file source-language="en" target-language="de"><body><trans-unit id="1"><source>&e11;</source>'
    return {
        "unpacks-to-20-GB.tsv.gz": gzip.compress(b"a" * 2**24) * 1280,
        "long-segment.txt": b"a " * limits.MAX_SEGMENT_CHARACTERS,
        "many-rows.txt": b"a\n" * (limits.MAX_ROWS + 1),
        "many-rows-from-a-mac.txt": b"a\r" * (10 * limits.MAX_ROWS),
        "many-rows.json": b"[" + b'{"a":1},' * (2 * limits.MAX_ROWS) + b"{}]",
        "many-cells.csv.gz": gzip.compress(b"source,A\n") + gzip.compress(b"," * 2**24) * 6,
        "many-short-cells.csv": b"source" + b",A" * 99 + b"\n" + (b"ab," * 99 + b"ab\n") * 300_000,
        "many-elements.xlf": b'<xliff version="1.2">' + b"<a/>" * (4 * limits.MAX_CELLS) + b"</xliff>",
        "many-cells.ods": open_document([["source"] * 90, ["a"] * 90], repeated=1_000_000),
        "entities.xlf": (
            f'<!DOCTYPE xliff [<!ENTITY e0 "a">{entities}]>'
            f'<xliff version="1.2">{unit}</trans-unit></body></file></xliff>'
        ).encode(),
    }


def oversized_input(installation, traffic):
    """The kernel ends a process that takes too long, and denies one that takes too much."""
    capped = [process for each in [*installation.webs, *installation.workers] for process in each.family()]
    for process in capped:
        memory, seconds = process.memory_info().data, int(sum(process.cpu_times()[:2]))
        process.rlimit(resource.RLIMIT_DATA, (memory + SPARE_MEMORY, resource.RLIM_INFINITY))
        process.rlimit(resource.RLIMIT_CPU, (seconds + SPARE_CPU_SECONDS, resource.RLIM_INFINITY))
    slowest = max(_refusals(installation, traffic.study))
    for process in capped:
        for limit in (resource.RLIMIT_DATA, resource.RLIMIT_CPU):
            process.rlimit(limit, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    return f"all refused, the slowest in {slowest[0]:.1f} s ({slowest[1]})"


def _refusals(installation, study):
    """The seconds that each took, with its name."""
    for kind in ("application/json", "multipart/form-data; boundary=x"):
        started = time.monotonic()
        server = http.client.HTTPConnection("127.0.0.1", installation.webs[0].port, timeout=60)
        server.request("POST", "/api/v1/projects/", headers={"Content-Type": kind, "Content-Length": 2**34})
        assert server.getresponse().status == 413
        server.close()
        yield time.monotonic() - started, kind
    for name, data in oversized_files().items():
        started = time.monotonic()
        url, fields = f"projects/{study.project}/test-sets/", LANGUAGES | {"name": name}
        answer = study.api.post(url, data=fields, files={"file": (name, data)})
        assert answer.status_code == 400, (name, answer.text)
        assert any(word in answer.json()["message"].lower() for word in ("limit", "entit")), answer.text
        yield time.monotonic() - started, name
