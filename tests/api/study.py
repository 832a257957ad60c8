"""A project on a real server, driven through the API alone."""

from uuid import uuid4

from tests.harness.installation import current_report, finished


def as_file(lines):
    return "".join(f"{line}\n" for line in lines).encode()


def ok(response):
    assert response.is_success, response.text
    return response.json()


class Study:
    def __init__(self, live, token):
        self.live, self.api = live, live.api(token)
        self.project = f"projects/{self.make('projects/', name='Study')['id']}/"

    def make(self, path, files=None, **fields):
        """POST, and wait for any background work."""
        made = ok(
            self.api.post(path, data=fields, files=files) if files else self.api.post(path, json=fields)
        )
        assert {"id", "url"} <= set(made)
        state = finished(self.api, made)
        assert state.get("state") != "failed", state
        return made | state

    def test_set(self, sources, documents=None):
        files = {"file": ("source.txt", as_file(sources))}
        if documents:
            files["documents"] = ("documents.txt", as_file(documents))
        return self.make(
            f"{self.project}test-sets/", files, name="dev", source_language="ro", target_language="en"
        )

    def output(self, test_set, system, texts, **fields):
        files = {"file": ("output.txt", as_file(texts))}
        return self.make(f"test-sets/{test_set['id']}/outputs/", files, system=system, **fields)

    def rater(self, name):
        return self.make(f"{self.project}raters/", name=name)

    def campaign(self, protocol, outputs, raters, **fields):
        ids = {"outputs": [each["id"] for each in outputs], "raters": [each["id"] for each in raters]}
        return self.make(f"{self.project}campaigns/", name=protocol, protocol=protocol, **ids, **fields)

    def progress(self, campaign):
        return ok(self.api.get(campaign["url"]))["progress"]

    def report(self, campaign):
        return current_report(self.api, campaign["id"])

    def open_items(self, campaign, rater):
        client, items = self.live.api(rater["token"]), []
        url = f"campaigns/{campaign['id']}/items/?state=open"
        while url:
            page = ok(client.get(url))
            items, url = items + page["results"], page["next"]
        return items

    def judge_all(self, campaign, rater, body_for):
        client, items = self.live.api(rater["token"]), self.open_items(campaign, rater)
        for item in items:
            body = {"id": str(uuid4()), "replaces": None, "seconds": 5} | body_for(item)
            ok(client.put(f"items/{item['id']}/judgement/", json=body))
        return items
