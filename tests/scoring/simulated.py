import numpy as np

from scoring.ratings import Ratings


def ratings_of(*systems, raters=None, documents=None, sizes=None):
    """A list of scores for each system, with None where unrated. `raters` names one rater a system."""
    rows = [
        (
            system,
            segment,
            documents[segment] if documents else -1,
            raters[system] if raters else 0,
            value,
            sizes[system][segment] if sizes else 1,
        )
        for system, values in enumerate(systems)
        for segment, value in enumerate(values)
        if value is not None
    ]
    return Ratings(*zip(*rows, strict=True))


def penalties(rng, documents, length, systems=2):
    """Equal systems with MQM's shape: mostly 0, a long tail, hard documents. Their true score is 1.9."""
    document = np.repeat(np.arange(documents), length)
    difficulty = rng.gamma(4, 1 / 4, documents) * rng.gamma(8, 1 / 8, (systems, documents))
    rate = difficulty[:, document] * rng.gamma(2, 1 / 2, len(document))
    return document, rng.poisson(0.4 * rate) + 5.0 * rng.poisson(0.3 * rate)


def as_ratings(document, values, sizes=None):
    system, segment = (axis.ravel() for axis in np.indices(values.shape))
    size = None if sizes is None else sizes.ravel()
    return Ratings(system, segment, document[segment], np.zeros(values.size), values.ravel(), size)
