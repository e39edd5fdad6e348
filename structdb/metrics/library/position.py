"""Metrics of where a unit stands."""

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.metrics.library.structextsum import order_in_group
from structdb.metrics.registry import metric


def _earliness(group: np.ndarray) -> np.ndarray:
    return order_in_group(group[::-1])[::-1]


def _at_edge(group: np.ndarray) -> np.ndarray:
    """1 for the first and last of each run of equal groups."""
    starts = ragged.run_starts(group)
    edge = np.zeros(len(group))
    edge[starts[:-1]] = edge[starts[1:] - 1] = 1
    return edge


@metric("position_in_paragraph", version=1)
def position_in_paragraph(view: DocumentView) -> np.ndarray:
    """(n − i + 1) / n for unit i of the n in its paragraph: 1 for the first, 1/n for the last.

    Always 1 when the units are paragraphs. After Baxendale (1958), who found that the topic sentence
    usually comes first.
    """
    return _earliness(view.paragraph)


@metric("position_in_section", version=1)
def position_in_section(view: DocumentView) -> np.ndarray:
    """(n − i + 1) / n for unit i of the n in its innermost section: 1 for the first, 1/n for the last.

    Text that resumes after a subsection is counted afresh. After Baxendale (1958).
    """
    return _earliness(view.section)


@metric("location", version=1)
def location(view: DocumentView) -> np.ndarray:
    """½ for opening or closing a paragraph, plus ½ if that paragraph opens or closes its section.

    Sections are as in `position_in_section`; a paragraph as a unit has at least ½.
    After the location method of Edmundson (1969).
    """
    starts = ragged.run_starts(view.paragraph)
    return (_at_edge(view.paragraph) + np.repeat(_at_edge(view.section[starts[:-1]]), np.diff(starts))) / 2
