import pytest

from annotations.models.people import Membership, Project, User
from annotations.results.compute.estimate import fill_estimates
from tests.factories.api import all_results, api_client
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set


@pytest.fixture
def api(manager):
    return api_client(manager)


@pytest.fixture
def start(api, project, version):
    def post(**changes):
        body = {"name": "Round", "protocol": "post-edit", "outputs": [version().pk]}
        body["raters"] = [rater.pk for rater in make_raters(project, 2)]
        return api.post(f"/api/v1/projects/{project.pk}/campaigns/", body | changes)

    return post


def test_a_project_is_listed_for_its_members_alone(api, project):
    other = api_client(User.objects.create_user("other"))
    made = other.post("/api/v1/projects/", {"name": "Theirs"}).json()
    assert other.get(made["url"]).json() == made
    assert [row["name"] for row in all_results(api, "/api/v1/projects/")] == ["Study"]


def test_a_token_limited_to_a_project_makes_no_other(manager, project):
    assert api_client(manager, project=project).post("/api/v1/projects/", {"name": "x"}).status_code == 403


def test_a_campaign_is_open_at_once(api, start):
    made = start(raters_per_item=2, sample={"unit": "segments", "size": 5})
    assert made.status_code == 201
    assert api.get(made.json()["url"]).json()["progress"] == {
        "items": 10,
        "done": 0,
        "reused": 0,
        "to_do": 10,
    }


def test_a_preview_gives_the_cost_and_stores_nothing(project, start):
    assert start(preview=True).json()["to_do_words"] == 36
    assert not project.campaigns.exists()


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"protocol": "guess"}, "protocol"),
        ({"outputs": []}, "outputs"),
        ({"outputs": [2**70]}, "outputs"),
        ({"raters_per_item": 3}, "raters"),
        ({"sample": {"unit": "segments"}}, "size"),
        ({"shows": "reference"}, "shows"),
        ({"side_by_side": True}, "side_by_side"),
    ],
)
def test_a_setup_that_cannot_work_is_refused_by_field(project, start, changes, field):
    refusal = start(**changes)
    assert (refusal.status_code, refusal.json()["field"]) == (400, field)
    assert not project.campaigns.exists()


def test_ids_of_another_project_are_refused_even_for_its_manager(manager, start, api):
    other = Project.objects.create(name="Other")
    Membership.objects.create(project=other, user=manager, role="manager")
    output = make_output(make_test_set(other, ["a"]), "A", ["x"])
    assert start(outputs=[output.pk]).status_code == 400
    assert start(raters=[make_raters(other)[0].pk]).status_code == 400
    assert api.post(start().json()["url"] + "outputs/", {"output": output.pk}).status_code == 400


def test_a_version_answers_with_its_cost_and_then_its_provisional_hter(api, project):
    test_set = make_test_set(project, ["one", "two", "three"])
    campaign = make_campaign([make_output(test_set, "A", ["a b c d", "e f g h", "i j"])])
    for item, post_edit in zip(campaign.items.order_by("segment"), ["a b c x", "e f y z"], strict=False):
        judge(item, post_edit=post_edit)
    second = make_output(test_set, "A", ["a b c d", "e f y h", "k l"])
    added = api.post(f"/api/v1/campaigns/{campaign.pk}/outputs/", {"output": second.pk}).json()
    assert (added["state"], added["cost"]["reused"], added["progress"]["to_do"]) == ("working", 1, 2)

    for item in second.items.open():
        judge(item, post_edit="made after the upload")
    fill_estimates(campaign)
    ready = api.get(added["url"]).json()
    assert ready["state"] == "ready"
    assert ready["estimate"].items() >= {"hter": 25, "segments": 3, "exact": 1, "estimated": 1}.items()


def test_the_estimate_takes_the_closest_of_several_earlier_post_edits(api, project):
    test_set = make_test_set(project, ["one"])
    judge_all(
        make_campaign(
            [make_output(test_set, name, [text]) for name, text in [("A", "a b c d"), ("B", "w x")]]
        )
    )
    campaign = make_campaign([make_output(test_set, "C", ["a b c e"])])
    fill_estimates(campaign)
    assert campaign.campaign_outputs.get().estimate["hter"] == 25


def test_a_manager_curates_reviews_and_closes(api, project, version):
    campaign = make_campaign([version(), version(system="B")])
    judge_all(campaign)
    url = f"/api/v1/campaigns/{campaign.pk}/"
    first = all_results(api, url + "sample/")[0]
    assert api.post(url + "take-out/", {"documents": [first["document"]], "reason": "bad"}).json() == {
        "count": 4
    }
    assert api.post(url + "put-back/", {"segments": [first["segment"]]}).json() == {"count": 1}
    assert [row["taken_out"] for row in all_results(api, url + "sample/?counts=false")] == ["bad"] * 3
    reused = campaign.items.live().filter(state="reused").first()
    assert api.post(url + "send-back/", {"items": [reused.pk]}).json() == {"count": 1}
    assert api.post(url + "take-up/").json()["progress"] == {"items": 18, "done": 17, "reused": 8, "to_do": 1}

    [reviewer] = make_raters(project)
    assert api.post(url + "reviews/", {"reviewers": [reviewer.pk], "items": None}).status_code == 400
    assert api.post(url + "reviews/", {"reviewers": [reviewer.pk]}).json() == {"count": 9}
    accepted, corrected = reviewer.items.all()[:2]
    judge(accepted, post_edit=accepted.translation.text)
    judge(corrected, post_edit="Anders.")
    [row] = api.get(url + "reviews/").json()["reviewers"]
    assert (row["asked"], row["done"], row["changed"]) == (9, 2, 1)

    assert api.patch(url, {"state": "closed", "name": "Done"}).json()["state"] == "closed"
    assert api.post(url + "put-back/", {"documents": [first["document"]]}).status_code == 409


def test_work_under_other_guidelines_is_offered_and_reused_once_it_is_named(api, start, version):
    light = make_campaign([version()], name="Light", guidelines="Edit lightly.")
    judge_all(light)
    offer = {"campaign": light.pk, "name": "Light", "items": 12, "words": 36, "ticked": False}
    assert [start(preview=True).json()[name] for name in ("reused", "offered")] == [0, [offer]]
    made = start(reuse_from=[light.pk]).json()
    assert (made["reuse_from"], made["progress"]["reused"]) == ([light.pk], 12)


def test_a_cost_that_was_stored_without_offers_still_opens(api, version):
    campaign = make_campaign([version()])
    added = campaign.campaign_outputs.get()
    del added.cost["offered"]
    added.save()
    assert all_results(api, f"/api/v1/campaigns/{campaign.pk}/outputs/")[0]["cost"]["offered"] == []
