"""Random runs of everything that can happen to a campaign, with the rules checked after each step."""

from collections import Counter, defaultdict
from contextlib import suppress
from random import Random

import pytest
from django.http import Http404

from annotations.errors import Conflict
from annotations.models.judgements import Judgement
from annotations.workflow import curation, pool, staffing
from annotations.workflow.campaigns import add_output, set_state
from annotations.workflow.reviews import start_review
from annotations.workflow.sampling import Design
from scoring.errors import InputError
from tests.factories.campaigns import judge, judge_all, make_campaign, make_raters
from tests.factories.corpus import make_output, make_test_set


class Run:
    def __init__(self, project, seed):
        self.random = random = Random(seed)
        # Two documents have the same sources, so that identical texts also meet within one output.
        self.test_set = make_test_set(project, list("ababcd"), list("112233"))
        self.raters = make_raters(project, 4)
        self.saved = {}
        self.campaign = make_campaign(
            [self.new_output("A"), self.new_output("B")],
            raters=self.raters[:3],
            raters_per_item=random.choice([1, 1, 2]),
            reuse=random.choice(["text", "text", "context", "off"]),
            assignment=random.choice(["advance", "advance", "pool"]),
            design=Design(overlap=random.choice([0, 0.3]), seed=seed),
        )

    def new_output(self, system):
        return make_output(self.test_set, system, self.random.choices("xxy", k=6))

    def some(self, rows):
        ids = list(rows.order_by("pk").values_list("pk", flat=True))
        return rows.filter(pk__in=self.random.sample(ids, min(2, len(ids))))

    def save(self, items):
        for item in self.some(items.exclude(rater=None).exclude(task=None)):
            judgement = judge(item, post_edit=f"edit {len(self.saved)}")
            self.saved[judgement.uuid] = judgement.body

    def step(self):
        campaign, random = self.campaign, self.random
        rater, other = random.sample(self.raters, 2)
        actions = [
            (12, lambda: self.save(campaign.items.open())),
            (3, lambda: self.save(campaign.items.exclude(judgement=None))),
            (2, lambda: add_output(campaign, self.new_output(random.choice("AB")), by=None)),
            (4, lambda: pool.claim(campaign, rater)),
            (1, lambda: staffing.remove_rater(campaign, rater, by=None)),
            (2, lambda: staffing.add_raters(campaign, [rater], by=None)),
            (1, lambda: staffing.move_work(campaign, rater, other, by=None)),
            (1, lambda: staffing.leave_out(campaign, rater, by=None)),
            (2, lambda: staffing.bring_back(campaign, rater, by=None)),
            (1, lambda: curation.take_out(campaign, self.some(self.test_set.segments), "bad", by=None)),
            (1, lambda: curation.put_back(campaign, self.test_set.segments.all(), by=None)),
            (1, lambda: curation.send_back(campaign, self.some(campaign.items.filter(reused=True)), by=None)),
            (1, lambda: curation.take_up(campaign, by=None)),
            (1, lambda: start_review(campaign, self.some(campaign.items.scored()), [other], by=None)),
            (0.5, lambda: set_state(campaign, "closed", by=None)),
            (3, lambda: set_state(campaign, "open", by=None)),
        ]
        weights, calls = zip(*actions, strict=True)
        with suppress(Conflict, InputError, Http404):
            random.choices(calls, weights)[0]()

    def check(self):
        self.campaign.refresh_from_db()
        assert dict(Judgement.objects.values_list("uuid", "body")) == self.saved
        items = list(self.campaign.items.select_related("judgement__translation", "translation", "task"))
        live = [item for item in items if not (item.taken_out or item.left_out)]
        self.check_progress(live)
        self.check_slots(items)
        current = set(Judgement.objects.filter(replaced_by=None).values_list("pk", flat=True))
        assert {item.judgement_id for item in items} - {None} == current
        active = set(self.campaign.participants.active().values_list("rater", flat=True))
        to_do = [item for item in items if item.task and not item.judgement]
        assert all(item in live and item.rater_id in {*active, None} for item in to_do)
        waiting = [item for item in live if not (item.task or item.judgement)]
        assert {item.text_key for item in waiting} <= {item.text_key for item in to_do}

    def check_progress(self, live):
        assert self.campaign.progress == {
            "items": len(live),
            "done": sum(bool(item.judgement) for item in live),
            "reused": sum(bool(item.judgement and not item.task) for item in live),
            "to_do": sum(bool(item.task and not item.judgement) for item in live),
        }

    def check_slots(self, items):
        cells = defaultdict(list)
        for item in items:
            assert not item.task or item.task.rater_id == item.rater_id
            assert not item.judgement or item.judgement.rater_id == item.rater_id
            assert not item.judgement or item.judgement.translation.text == item.translation.text
            if item.kind == "work" and not item.left_out:
                cells[item.output_id, item.segment_id].append(item)
        slots = dict(self.campaign.sample.values_list("segment", "slots"))
        assert len(cells) == self.campaign.entries.count() * len(slots)
        for (_, segment), cell in cells.items():
            assert len(cell) >= slots[segment]
            assert max(Counter(item.rater_id or -item.pk for item in cell).values()) == 1

    def finish(self):
        """Whatever happened, the campaign can still be brought to its end."""
        set_state(self.campaign, "open", by=None)
        for participant in self.campaign.participants.filter(left_out=True):
            staffing.bring_back(self.campaign, participant.rater, by=None)
        raters = self.raters + make_raters(self.campaign.project, 3)
        staffing.add_raters(self.campaign, raters, by=None)
        while [task for rater in raters if (task := pool.claim(self.campaign, rater))]:
            judge_all(self.campaign)
        self.campaign.refresh_from_db()
        assert self.campaign.progress["done"] == self.campaign.progress["items"]


@pytest.mark.parametrize("seed", range(12))
def test_no_slot_is_filled_twice_no_judgement_is_lost_and_progress_adds_up(project, seed):
    run = Run(project, seed)
    for _ in range(50):
        run.step()
        run.check()
    run.finish()
