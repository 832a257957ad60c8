"""How the editors answer on a document of 200 paragraphs: `python -m benchmarks.editor [--postgres]`.

A real server and Chromium. A key's time runs from its event to the end of the frame that shows it.
"""

import sys
import time
from random import Random
from statistics import median, quantiles
from uuid import uuid4

from benchmarks.scratch import scratch_django

PARAGRAPHS = 200
WORDS = 80
OPENINGS = 5
SLOW_NETWORK = {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1}
WORK = {
    "post-edit": ("type a letter", [*"quick", "Space"] * 15),
    "mqm": ("select, mark or remove", ["ArrowRight", "m", "Delete"] * 30),
}

STOPWATCH = """
window.keys = [];
const afterFrame = (then) => requestAnimationFrame(() => setTimeout(then));
addEventListener("keydown", ({ timeStamp }) =>
  afterFrame(() => keys.push(performance.now() - timeStamp)), true);
window.opened = new Promise((resolve) =>
  addEventListener("focusin", () => afterFrame(() => resolve(performance.now())), { once: true }));
"""


def report(label, times):
    slow = quantiles(times, n=20, method="inclusive")[-1] if len(times) > 1 else times[0]
    print(f"{label:<58}{median(times):9.0f}{slow:9.0f}")


def build(protocol):
    from annotations.models.people import Project
    from tests.factories.campaigns import make_campaign
    from tests.factories.corpus import make_output, make_test_set

    random = Random(1)
    words = [
        "".join(random.choices("abcdefghijklmnopqrstuvwxyz", k=random.randint(2, 9))) for _ in range(3000)
    ]

    def paragraphs():
        return [" ".join(random.choices(words, k=WORDS)) for _ in range(2 * PARAGRAPHS)]

    documents = ["first"] * PARAGRAPHS + ["second"] * PARAGRAPHS
    test_set = make_test_set(Project.objects.create(name=protocol), paragraphs(), documents)
    return make_campaign([make_output(test_set, "A", paragraphs())], protocol)


def strike(page, keys):
    """Each key's time, at a fast typist's pace."""
    page.evaluate("keys.length = 0")
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_timeout(80)
    return page.evaluate("new Promise((resolve) => setTimeout(() => resolve(keys), 200))")


def in_browser(browser, url, protocol, rater, work, keys):
    from tests.editor.driver import Editor

    page = browser.new_page(base_url=url)
    page.add_init_script(STOPWATCH)
    editor = Editor.start(page, rater)
    openings = [page.evaluate("opened")]
    for _ in range(OPENINGS - 1):
        page.wait_for_timeout(1000)
        openings.append(editor.reload().page.evaluate("opened"))
    report(f"{protocol}: open the document", openings)
    page.wait_for_timeout(1000)
    editor.confirm()
    report(f"{protocol}: {work}", strike(page, keys))
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.emulateNetworkConditions", SLOW_NETWORK)
    report(f"{protocol}: confirm, on a 500 ms connection", strike(page, ["Enter"] * 40))
    for _ in range(PARAGRAPHS - 42):
        editor.confirm()
    page.wait_for_timeout(1000)
    report(f"{protocol}: confirm into the next document", strike(page, ["Enter"]))
    assert page.locator("#place").text_content() == "Document 2 of 2"
    page.close()


def over_http(installation):
    campaign = build("post-edit")
    api = installation.api(campaign.participants.get().rater.token)

    def timed(method, path, body=None):
        start = time.perf_counter()
        api.request(method, path, json=body).raise_for_status()
        return (time.perf_counter() - start) * 1000

    items = api.get(f"campaigns/{campaign.pk}/items/").json()["results"]
    edited = [(item["id"], {"post_edit": " ".join(item["translation"].split()[5:]) + " x"}) for item in items]
    report("API: the document", [timed("GET", f"tasks/{items[0]['task']}/") for _ in range(20)])
    report("API: 100 items", [timed("GET", f"campaigns/{campaign.pk}/items/?state=open") for _ in range(20)])
    report("API: a paragraph's edits", [timed("POST", f"items/{pk}/edits/", body) for pk, body in edited])
    saves = [timed("PUT", f"items/{pk}/judgement/", body | {"id": str(uuid4())}) for pk, body in edited]
    report("API: save", saves)


def main():
    with scratch_django(postgres="--postgres" in sys.argv) as installation:
        from scoring.ter import engine
        from tests.harness.browser import chromium

        engine.warm_up()
        raters = {protocol: build(protocol).participants.get().rater for protocol in WORK}
        installation.start()
        print(f"{f'{PARAGRAPHS} paragraphs of {WORDS} words, in ms':<58}{'median':>9}{'95%':>9}")
        with chromium() as browser:
            for protocol, (work, keys) in WORK.items():
                in_browser(browser, installation.url, protocol, raters[protocol], work, keys)
        over_http(installation)


if __name__ == "__main__":
    main()
