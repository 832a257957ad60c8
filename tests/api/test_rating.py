"""A rater's link and API, and what they must never give away."""

from itertools import pairwise
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.masks import mask
from annotations.models.judgements import Judgement
from annotations.workflow.campaigns import add_output
from annotations.workflow.people.raters import revoke_link
from annotations.workflow.staffing import add_raters, move_work, remove_rater
from scoring.ter import engine
from scoring.text import FIRST_TAG
from tests.factories.api import all_results, rater_client
from tests.factories.campaigns import judge, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set
from tests.factories.editor import SOURCES, TRANSLATIONS, teach


def rater_of(campaign, number=0):
    return campaign.participants.order_by("pk")[number].rater


def items_of(campaign, rater, query=""):
    return all_results(rater_client(rater), f"/api/v1/campaigns/{campaign.pk}/items/?{query}")


def save(rater, item, **body):
    return rater_client(rater).put(f"/api/v1/items/{item['id']}/judgement/", {"id": uuid4(), **body})


def everything_sent_to(client, rater, campaign):
    """The rater's pages and every answer of their API, as one text."""
    api = rater_client(rater)
    answers = [client.get(f"/rate/link/{rater.token}/", follow=True)]
    answers += [api.get(f"/api/v1/{path}/") for path in ("work", f"campaigns/{campaign.pk}/items")]
    for task in api.get(f"/api/v1/campaigns/{campaign.pk}/work/").json()["tasks"]:
        answers += [
            api.get(f"/api/v1/tasks/{task['id']}/"),
            client.get(f"/rate/{rater.pk}/tasks/{task['id']}/"),
        ]
    assert {answer.status_code for answer in answers} == {200}
    return "".join(answer.content.decode() for answer in answers)


def test_links_leave_the_address_bar_and_two_raters_share_a_browser(client, project):
    raters = make_raters(project, 3)
    for rater in raters[:2]:
        assert client.get(f"/rate/link/{rater.token}/").url == f"/rate/{rater.pk}/"
        cookie = client.cookies["evalplatform_rater"]
        assert (cookie["path"], cookie["httponly"]) == (f"/rate/{rater.pk}/", True)

    assert client.get(f"/rate/{raters[1].pk}/").status_code == 200
    assert client.get(f"/rate/{raters[2].pk}/").status_code == 403


def test_a_revoked_link_ends_the_sign_in(client, project):
    [rater] = make_raters(project)
    link = f"/rate/link/{rater.token}/"
    client.get(link)
    revoke_link(rater, by=None)

    assert client.get(f"/rate/{rater.pk}/").status_code == 403
    assert "ask the person who sent it" in client.get(link).text


def test_a_save_is_listed_and_a_stale_one_gets_the_stored_version(campaign_of):
    campaign = campaign_of("post-edit")
    rater = rater_of(campaign)
    first, *rest = items_of(campaign, rater, "state=open")
    assert (first["source"], first["translation"]) == (SOURCES[0], TRANSLATIONS[0])

    saved = save(rater, first, post_edit="eins", seconds=4.5, replaces=None).json()
    stale = save(rater, first, post_edit="zwei")

    assert (stale.status_code, stale.json()["details"]["judgement"]["post_edit"]) == (409, "eins")
    assert save(rater, first, post_edit="zwei", replaces=saved["id"]).status_code == 200
    assert items_of(campaign, rater, "state=open") == rest
    assert [item["judgement"]["body"] for item in items_of(campaign, rater, "state=done")] == [
        {"post_edit": "zwei"}
    ]


@pytest.mark.parametrize(
    "wrong",
    [{"id": "7"}, {"seconds": -1}, {"seconds": 1e300}, {"seconds": "nan"}, {"replaces": "x"}, {"score": 7}],
)
def test_a_bad_save_names_its_field_and_stores_nothing(campaign_of, wrong):
    campaign = campaign_of("sqm")
    rater = rater_of(campaign)
    answer = save(rater, items_of(campaign, rater)[0], **{"score": 3} | wrong)

    assert (answer.status_code, answer.json()["field"]) == (400, *wrong)
    assert not Judgement.objects.exists()


def test_paging_skips_nothing_while_the_rater_works(campaign_of):
    texts = [f"Satz {number}" for number in range(9)]
    campaign = campaign_of("sqm", texts, documents=list("aaabbbccc"))
    rater = rater_of(campaign)
    url, seen = f"/api/v1/campaigns/{campaign.pk}/items/?state=open&limit=2", []
    while url:
        page = rater_client(rater).get(url).json()
        seen += [
            item["translation"] for item in page["results"] if save(rater, item, score=1).status_code == 200
        ]
        url = page["next"]

    assert sorted(seen) == texts


def test_a_draft_ends_with_its_save_and_stays_with_its_author(campaign_of, project):
    campaign = campaign_of("post-edit")
    rater = rater_of(campaign)
    first, second, _ = items_of(campaign, rater)
    save(rater, first, post_edit="eins")
    for item in (first, second):
        rater_client(rater).put(f"/api/v1/items/{item['id']}/draft/", {"body": {"post_edit": "halb "}})
    drafts = [item["draft"] and item["draft"]["body"] for item in items_of(campaign, rater)]
    assert drafts == [None, {"post_edit": "halb "}, None]

    [heir] = make_raters(project)
    add_raters(campaign, [heir], by=None)
    move_work(campaign, rater, heir, by=None)
    assert [item["draft"] for item in items_of(campaign, heir)] == [None, None]


def test_live_edits_never_wait_for_the_compiler(campaign_of, monkeypatch):
    campaign = campaign_of("post-edit")
    rater = rater_of(campaign)
    url, body = (
        f"/api/v1/items/{items_of(campaign, rater)[0]['id']}/edits/",
        {"post_edit": "ist Das Haus klein"},
    )
    engine.warm_up()
    tracked = rater_client(rater).post(url, body).json()
    assert (tracked["edits"], tracked["shifts"]) == (3, 1)
    assert "".join(piece["text"] for piece in tracked["pieces"]) == body["post_edit"]

    monkeypatch.setattr(engine, "ready", lambda: False)
    assert rater_client(rater).post(url, body).status_code == 202


def test_a_rater_sees_no_system_no_colleague_and_no_unshown_reference(client, project):
    test_set = make_test_set(project, SOURCES, ["doc"] * 3)
    make_output(test_set, "Hidden human", ["Hidden reference"] * 3, kind="human")
    output = make_output(test_set, "Hidden engine", TRANSLATIONS, version="Hidden version")
    campaign = make_campaign([output], raters=2, raters_per_item=2)
    me, colleague = rater_of(campaign), rater_of(campaign, 1)
    theirs = campaign.items.filter(rater=colleague).first()
    judge(theirs, post_edit="Hidden post-edit")
    note = {"id": uuid4(), "type": "comment", "text": "Hidden comment"}
    rater_client(colleague).post(f"/api/v1/items/{mask(theirs.pk)}/notes/", note)

    sent = everything_sent_to(client, me, campaign)

    assert TRANSLATIONS[0] in sent
    assert "Hidden" not in sent
    assert colleague.name not in sent
    api, item = rater_client(me), f"/api/v1/items/{mask(theirs.pk)}"
    refused = [
        api.get(f"/api/v1/tasks/{mask(theirs.task_id)}/"),
        client.get(f"/rate/{me.pk}/tasks/{mask(theirs.task_id)}/"),
        api.put(f"{item}/judgement/", {"id": uuid4(), "post_edit": "x"}),
        api.put(f"{item}/draft/", {"body": {}}),
        api.post(f"{item}/edits/", {"post_edit": "x"}),
        api.post(f"{item}/notes/", note),
    ]
    assert {answer.status_code for answer in refused} == {404}


def test_the_order_of_items_does_not_tell_side_by_side_systems_apart(project):
    test_set = make_test_set(project, [f"source {number}" for number in range(30)], ["doc"] * 30)
    outputs = [make_output(test_set, name, [f"{name} {number}" for number in range(30)]) for name in "AB"]
    campaign = make_campaign(outputs, "sqm", side_by_side=True)
    items = items_of(campaign, rater_of(campaign))

    assert {item["translation"][0] for item in items[::2]} == {"A", "B"}
    assert all(abs(one["id"] - other["id"]) > 60 for one, other in pairwise(items))


def test_an_attention_check_looks_like_work(client, campaign_of):
    campaign = campaign_of("sqm")
    teach(campaign, "check", {"score": 0}, SOURCES[1], "Unsinn.", explanation="Hidden explanation")
    rater = rater_of(campaign)
    api = rater_client(rater)

    def shape(kind):
        task = api.get(f"/api/v1/tasks/{mask(campaign.tasks.get(kind=kind).pk)}/").json()
        for row in task["rows"]:
            row["translations"][0]["item"]["id"] = row["translations"][0]["text"] = None
        return task["kind"], task["rows"]

    assert shape("check") == shape("work")
    [check] = [item for item in items_of(campaign, rater) if item["translation"] == "Unsinn."]
    assert save(rater, check, score=6).json()["feedback"] is None
    sent = everything_sent_to(client, rater, campaign)
    assert not any(word in sent for word in ("check", "Hidden", "passed"))


def test_a_removed_rater_sees_no_more_text(client, campaign_of):
    campaign = campaign_of("post-edit")
    rater, item = rater_of(campaign), campaign.items.first()
    judge(item, post_edit="eins")
    remove_rater(campaign, rater, by=None)

    assert "Haus" not in everything_sent_to(client, rater, campaign)
    assert rater_client(rater).get(f"/api/v1/tasks/{mask(item.task_id)}/").status_code == 404
    assert (
        rater_client(rater).post(f"/api/v1/items/{mask(item.pk)}/edits/", {"post_edit": ""}).status_code
        == 404
    )


def test_queries_do_not_grow_with_the_document(client, project):
    def queries(size):
        texts = [f"Satz {number}" for number in range(size)]
        test_set = make_test_set(project, texts, ["doc"] * size, name=f"size {size}")
        campaign = make_campaign([make_output(test_set, "A", texts)], "mqm")
        for item in campaign.items.all()[: size // 2]:
            judge(item, errors=[])
        with CaptureQueriesContext(connection) as made:
            everything_sent_to(client, rater_of(campaign), campaign)
        return len(made)

    assert queries(30) == queries(2)


def test_an_earlier_post_edit_comes_with_this_translations_own_tags(project):
    first, second, third = (chr(FIRST_TAG + number) for number in range(3))

    def output(text, *markups):
        made = make_output(test_set, "A", [text])
        tags = [{"label": "<1/>", "markup": markup} for markup in markups]
        test_set.segments.get().translations.filter(text=text).update(tags=tags)
        return made

    test_set = make_test_set(project, [f"One{first} two"])
    campaign = make_campaign([output(f"Eins{first} zwo{second}{third}", "<x/>", "<br/>", "<gone/>")])
    judge(campaign.items.get(), post_edit=f"Eins{first} zwei{second}{third}")
    add_output(campaign, output(f"Ein{first}{second} zwo{third}", "<x/>", "<new/>", "<br/>"), by=None)

    task = campaign.items.open().get().task
    [row] = rater_client(task.rater).get(f"/api/v1/tasks/{mask(task.pk)}/").json()["rows"]
    assert row["translations"][0]["item"]["earlier"]["post_edit"] == f"Eins{first} zwei{third}"
