from annotations.formats.records import SourceSegment
from annotations.workflow.uploads.corpus import store_output, store_test_set


def make_test_set(
    project, sources, documents=None, domains=None, name="news", source_language="en", target_language="de"
):
    """`documents` and `domains` have one entry a source. A source is a text or a SourceSegment."""
    blank = [""] * len(sources)
    segments = [
        source if isinstance(source, SourceSegment) else SourceSegment(source, document, domain)
        for source, document, domain in zip(sources, documents or blank, domains or blank, strict=True)
    ]
    return store_test_set(project, name, source_language, target_language, segments)


def make_output(test_set, system, texts, version=None, kind="machine"):
    return store_output(test_set, system, texts, version, kind)
