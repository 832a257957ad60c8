"""Scores taken apart: by document, domain and length."""

import numpy as np

from annotations.models.corpus import Document
from annotations.results.schema import DocumentScores, DomainScores, LengthScores
from annotations.results.scores.inputs import ReportInputs, listed

# The most source words of each class but the last.
LENGTHS = (5, 10, 15, 20, 25, 40)
MOST_DOMAINS = 20


def by_document(inputs: ReportInputs) -> tuple[list[DocumentScores], DomainScores]:
    """Human and machine translations in each document, and each version in the largest domains."""
    items = inputs.items
    ids, first, document = np.unique(items.document, return_index=True, return_inverse=True)
    stored = Document.objects.filter(test_set__in={output.test_set_id for output in inputs.snapshot.outputs})
    named = {one.pk: one for one in stored.values_list("pk", "name", "domain", named=True)}
    human = np.array([c.outputs[0].system.kind == "human" for c in inputs.versions], bool)
    of_human = human[inputs.ratings.system]
    segments = np.bincount(document[np.unique(items.segment, return_index=True)[1]], minlength=len(ids))
    humans, machines = (listed(inputs.scores(document, len(ids), rows)) for rows in (of_human, ~of_human))
    rows = zip(ids.tolist(), segments.tolist(), humans, machines, items.in_batch[first], strict=True)

    domains, of_document = np.unique([named[pk].domain for pk in ids.tolist()], return_inverse=True)
    largest = np.sort(np.argsort(-np.bincount(of_document, segments), kind="stable")[:MOST_DOMAINS])
    in_domain = inputs.scores_within(of_document[document], len(domains))
    documents = [
        DocumentScores(pk, named[pk].name, named[pk].domain, count, human, machine)
        for pk, count, human, machine, in_batch in rows
        if not in_batch
    ]
    return documents, DomainScores(domains[largest].tolist(), listed(in_domain[:, largest]))


def by_length(inputs: ReportInputs) -> LengthScores:
    part, parts = np.searchsorted(LENGTHS, inputs.items.words), len(LENGTHS) + 1
    segments = np.bincount(part[np.unique(inputs.items.segment, return_index=True)[1]], minlength=parts)
    scores, overall = listed(inputs.scores_within(part, parts)), listed(inputs.scores(part, parts))
    return LengthScores(list(LENGTHS), segments.tolist(), scores, overall)
