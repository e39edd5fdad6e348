"""An act's text as it is copied from a PDF viewer."""

from datetime import date

import pytest

from structdb.loaders import Source, read
from tests.loaders.pdf.test_acts import paragraphs

PAGES = """{0}
COMMISSION REGULATION (EU) 2099/7
of 1 February 2099
on the marking of hives
THE EUROPEAN COMMISSION,
Having regard to the opinion of the Committee on Bees (
1
),
Whereas:
(1) Beekeepers move their hives across the borders of the
Member States, as Directive 2098/1 (2) allows them to do and
as they have always done, and a mark on each of the hives
(
1
) Opinion of 2 January 2099 (not yet published).
(2) Directive 2098/1 of 3 January 2098 on the keeping of
bees (OJ L 1, 4.1.2098, p. 1).
{1}
helps the authorities of those Member States to find the bee-
keepers who own them when there is an outbreak of a disease.
(2) The mark should be the same in all of the Member States
and should be easy to read for all of those who keep bees.
HAS ADOPTED THIS REGULATION:
Article 1
Each of the hives that is moved across a border shall bear
the mark.
"""
HEADS = {
    "one line": [f"3.2.2099 EN Official Journal of the European Union L 12/{n}" for n in (1, 2)],
    "a line a cell": [f"L 12/{n}\nEN\nOfficial Journal of the European Union\n3.2.2099" for n in (1, 2)],
    "since 2023": [
        "Official Journal\nof the European Union\nEN\nL series\n2099/7 3.2.2099",
        "ELI: http://data.europa.eu/eli/reg/2099/7/oj 1/2\nEN OJ L, 3.2.2099",
    ],
}


@pytest.mark.parametrize("heads", HEADS.values(), ids=HEADS)
def test_heads_and_footnotes_do_not_cut_a_sentence(heads):
    act = read(Source("a.txt", "a.txt", PAGES.format(*heads).encode()))[0]
    assert (act.key, act.published_on) == ("32099R0007", date(2099, 2, 3))
    assert [text for *_, text in paragraphs(act)][1:5] == [
        "Having regard to the opinion of the Committee on Bees,",
        "Whereas:",
        "Beekeepers move their hives across the borders of the Member States, as Directive 2098/1 allows "
        "them to do and as they have always done, and a mark on each of the hives helps the authorities of "
        "those Member States to find the beekeepers who own them when there is an outbreak of a disease.",
        "The mark should be the same in all of the Member States and should be easy to read for all of those "
        "who keep bees.",
    ]
