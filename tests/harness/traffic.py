"""A post-editing campaign made through the API, and raters who save into it as the editor does."""

import http.client
import json
import random
import threading
import time
from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass, field
from uuid import UUID, uuid4

import scoring
from tests.harness.installation import current_report, finished
from tests.harness.services import wait_until

WORDS = [f"word{number}" for number in range(2000)]


def sentences(count, seed):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=chance.randint(10, 30))) for _ in range(count)]


def post(api, path, file=None, **body):
    """What the call made, once it is ready."""
    sent = {"data": body, "files": {"file": file}} if file else {"json": body}
    answer = api.post(path, **sent)
    assert answer.is_success, answer.text
    made = answer.json()
    made = finished(api, made, timeout=300) if made.get("state") == "working" else made
    assert made.get("state") != "failed", made
    return made


def text_file(lines):
    return "lines.txt", "".join(f"{line}\n" for line in lines).encode()


@dataclass
class Study:
    api: object
    project: int
    campaign: int
    # Each rater's token, with the items that are theirs.
    work: dict


def make_study(installation, segments, raters):
    api = installation.api()
    project = post(api, "projects/", name="Load")["id"]
    languages = {"source_language": "en", "target_language": "de"}
    sources, translations = (text_file(sentences(segments, seed)) for seed in (1, 2))
    test_set = post(api, f"projects/{project}/test-sets/", sources, name="Load", **languages)
    output = post(api, f"test-sets/{test_set['id']}/outputs/", translations, system="System")
    people = [post(api, f"projects/{project}/raters/", name=f"Editor {n}") for n in range(1, raters + 1)]
    setup = {"outputs": [output["id"]], "raters": [rater["id"] for rater in people]}
    campaign = post(api, f"projects/{project}/campaigns/", name="Load", protocol="post-edit", **setup)["id"]
    work = {rater["token"]: open_items(api, campaign, rater["token"]) for rater in people}
    return Study(api, project, campaign, work)


def open_items(api, campaign, token):
    items, url = [], f"campaigns/{campaign}/items/?state=open&limit=1000"
    while url:
        page = api.get(url, headers={"Authorization": f"Bearer {token}"}).raise_for_status().json()
        items += page["results"]
        url = page["next"]
    return items


@dataclass
class Save:
    item: dict
    uuid: str
    post_edit: str
    # From the first try to the acknowledgement.
    seconds: float


@dataclass
class Traffic:
    """A thread a rater. A save is sent until it is acknowledged; after the last item come corrections."""

    study: Study
    ports: list
    # The mean pause of a rater between saves, in seconds.
    pause: float = 0
    saves: list = field(default_factory=list)
    # The answers other than success, by status; 0 for no answer at all.
    refusals: Counter = field(default_factory=Counter)
    latest: dict = field(default_factory=dict)

    @contextmanager
    def flowing(self):
        self.stopping, self.given_up = threading.Event(), False
        threads = [threading.Thread(target=self._rate, args=each) for each in enumerate(self.study.work)]
        for thread in threads:
            thread.start()
        try:
            yield self
            self.stopping.set()
            wait_until(lambda: not any(thread.is_alive() for thread in threads), "the last saves")
        finally:
            self.stopping.set()
            self.given_up = True
            for thread in threads:
                thread.join()

    def await_more(self, count):
        target = len(self.saves) + count
        wait_until(lambda: len(self.saves) >= target, f"{count} more saves", every=0.01)

    def _rate(self, number, token):
        chance = random.Random(number + len(self.saves))
        # The standard library's client takes a fraction of httpx's CPU, which comes out of the same cores.
        server = http.client.HTTPConnection("127.0.0.1", self.ports[number % len(self.ports)], timeout=90)
        items = sorted(self.study.work[token], key=lambda item: item["id"] in self.latest)
        while items and not self.stopping.is_set():
            for item in items:
                if self.stopping.wait(self.pause and chance.expovariate(1 / self.pause)):
                    break
                self._save(server, token, item, chance)
        server.close()

    def _save(self, server, token, item, chance):
        words = item["translation"].split()
        for _ in range(chance.randint(0, 6)):
            words[chance.randrange(len(words))] = chance.choice(WORDS)
        before = self.latest.get(item["id"])
        body = {
            "id": str(uuid4()),
            "replaces": before and before.uuid,
            "seconds": 20,
            "post_edit": " ".join(words),
        }
        started = time.perf_counter()
        while (status := _put(server, token, item["id"], body)) not in (200, 201):
            self.refusals[status] += 1
            if status not in (0, 503) or self.given_up:
                return
            time.sleep(0.1)
        self.latest[item["id"]] = save = Save(
            item, body["id"], body["post_edit"], time.perf_counter() - started
        )
        self.saves.append(save)

    def verify(self, installation):
        """Every acknowledged save is stored, nothing else is, and the report comes right unaided."""
        assert set(self.refusals) <= {0, 503}, f"Unexpected answers: {self.refusals}"
        campaign = self.study.campaign
        rows = installation.query(f"SELECT uuid FROM annotations_judgement WHERE campaign_id = {campaign}")
        stored, acknowledged = (
            Counter(UUID(uuid) for (uuid,) in rows),
            Counter(UUID(s.uuid) for s in self.saves),
        )
        assert not acknowledged - stored, f"{(acknowledged - stored).total()} acknowledged saves are lost"
        assert not stored - acknowledged, f"{(stored - acknowledged).total()} saves too many are stored"
        assert self.study.api.get(f"campaigns/{campaign}/").json()["progress"]["done"] == len(self.latest)
        last = self.latest.values()
        expected = scoring.hter(
            [save.item["translation"] for save in last], [save.post_edit for save in last]
        )
        (system,) = current_report(self.study.api, campaign)["systems"]
        assert system["segments"] == len(last), system
        assert abs(system["score"] - expected.hter) < 1e-9, (system, expected.hter)


def _put(server, token, item_id, body):
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    try:
        server.request("PUT", f"/api/v1/items/{item_id}/judgement/", json.dumps(body).encode(), headers)
        answer = server.getresponse()
        answer.read()
    except (OSError, http.client.HTTPException):
        server.close()
        return 0
    return answer.status


def traffic_for(installation, study, pause=0):
    return Traffic(study, [web.port for web in installation.webs], pause)


def ratings_file(segments, systems=10):
    """A WMT MQM TSV in which every other rating has one major error."""
    rows = ["system\tdoc\tdoc_id\tseg_id\trater\tsource\ttarget\tcategory\tseverity"]
    sources = sentences(segments, "sources")
    for system in range(systems):
        for number, (source, target) in enumerate(zip(sources, sentences(segments, system), strict=True)):
            error = f"<v>{target[:4]}</v>{target[4:]}\tAccuracy/Mistranslation\tMajor"
            rating = error if number % 2 else f"{target}\tNo-error\tNo-error"
            rows.append(
                f"S{system}\td{number // 20}\t{number % 20 + 1}\t{number + 1}\trater1\t{source}\t{rating}"
            )
    return "ratings.tsv", "".join(f"{row}\n" for row in rows).encode()
