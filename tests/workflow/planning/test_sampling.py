from collections import Counter

import pytest

from annotations.workflow import curation
from annotations.workflow.campaigns import add_output
from annotations.workflow.planning.sampling import SampleDesign
from scoring.errors import InputError
from tests.factories.campaigns import judge_all, make_campaign
from tests.factories.corpus import make_output, make_test_set

SOURCES = [" ".join([f"w{n}"] * (1 + n % 30)) for n in range(200)]


def corpus(project, name="news", sources=SOURCES):
    """Twenty documents of ten segments; the first four are legal."""
    documents = [f"d{n // 10}" for n in range(200)]
    test_set = make_test_set(project, sources, documents, ["legal"] * 40 + ["news"] * 160, name=name)
    return make_output(test_set, "A", [f"t{n}" for n in range(200)])


def sampled(campaign, what="segment__position"):
    return sorted(campaign.sample.values_list(what, flat=True))


def test_the_papers_design_draws_fifty_sentences_of_5_to_25_words_from_each_corpus(project):
    design = SampleDesign("segments", 50, min_words=5, max_words=25)
    campaign = make_campaign([corpus(project), corpus(project, "consumer")], design=design)
    assert list(Counter(sampled(campaign, "segment__test_set")).values()) == [50, 50]
    assert set(sampled(campaign, "segment__words")) <= set(range(5, 26))


def test_the_seed_decides_the_sample_and_a_fixed_typo_hardly_moves_it(project):
    output = corpus(project)
    first, again, other = (
        sampled(make_campaign([output], design=SampleDesign("segments", 30, seed=n))) for n in (1, 1, 2)
    )
    assert first == again != other
    fixed = corpus(project, "fixed", ["typo mended", *SOURCES[1:]])
    assert len(set(first) - set(sampled(make_campaign([fixed], design=SampleDesign("segments", 30))))) <= 1


def test_domains_are_balanced_as_far_as_each_has_segments(project):
    output = corpus(project)
    for size, legal in [(60, 30), (100, 40)]:
        campaign = make_campaign([output], design=SampleDesign("segments", size, by_domain=True))
        assert Counter(sampled(campaign, "segment__document__domain")) == {
            "legal": legal,
            "news": size - legal,
        }


def test_documents_are_drawn_whole_and_a_later_output_gets_the_same(project):
    output = corpus(project)
    campaign = make_campaign([output], design=SampleDesign("documents", 3))
    assert list(Counter(sampled(campaign, "segment__document")).values()) == [10, 10, 10]
    later = make_output(output.test_set, "B", ["x"] * 200)
    add_output(campaign, later, by=None)
    assert sorted(later.items.values_list("segment__position", flat=True)) == sampled(campaign)


def test_a_sample_larger_than_what_fits_is_refused_with_both_numbers(project):
    with pytest.raises(InputError, match="has 14 segments that fit, and 50 are asked for"):
        make_campaign([corpus(project)], design=SampleDesign("segments", 50, max_words=2))
    assert not project.campaigns.exists()


def test_an_overlap_gives_a_share_of_whole_documents_a_second_rater(project):
    campaign = make_campaign([corpus(project)], raters=2, design=SampleDesign(overlap=0.2))
    assert list(Counter(campaign.items.filter(slot=1).values_list("segment__document")).values()) == [10] * 4


@pytest.mark.parametrize(
    "design", [SampleDesign(scratch_share=0.1), SampleDesign("documents", 10, scratch_share=0.1)]
)
def test_documents_translated_from_nothing_lie_outside_the_sample(project, design):
    campaign = make_campaign([corpus(project)], design=design)
    scratch = campaign.items.filter(kind="scratch")
    assert set(scratch.values_list("translation__text", "output")) == {("", None)}
    assert not scratch.filter(segment__document__in=campaign.sample.values("segment__document")).exists()
    judge_all(campaign, lambda item: {"post_edit": "Text."})
    assert campaign.items.scored().count() == campaign.sample.count()
    assert campaign.progress["done"] == campaign.sample.count() + scratch.count()


def test_a_document_taken_out_leaves_all_outputs_and_comes_back_with_its_work(news, version):
    campaign = make_campaign([version()])
    judge_all(campaign)
    document = news.segments.filter(document__name="d0")
    assert curation.take_out(campaign, document, "Wrong language", by=None) == 4
    add_output(campaign, version(0, 5), by=None)
    assert campaign.progress == {"items": 16, "done": 15, "reused": 7, "to_do": 1}
    curation.put_back(campaign, document, by=None)
    assert campaign.progress == {"items": 24, "done": 22, "reused": 10, "to_do": 2}


def test_a_reference_is_never_both_shown_and_rated(news, version):
    reference = make_output(news, "Reference", ["Ja."] * 11 + [None], kind="human")
    with pytest.raises(InputError, match="no reference to show"):
        make_campaign([version(), reference], "sqm", shows="both")
    campaign = make_campaign([version()], "sqm", shows="both")
    assert sampled(campaign) == list(range(11))
    with pytest.raises(InputError, match="cannot be rated"):
        add_output(campaign, reference, by=None)


def test_an_overlap_of_28_percent_of_25_documents_is_seven(project):
    names = [f"Source {number}" for number in range(25)]
    output = make_output(make_test_set(project, names, names), "A", names)
    campaign = make_campaign([output], raters=2, design=SampleDesign(overlap=0.28))
    assert campaign.sample.filter(slots=2).count() == 7
