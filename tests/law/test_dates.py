"""An act's dates. Each expected date is counted by hand."""

from datetime import date

import pytest

from structdb.document import Edition, Paragraph, Section
from structdb.law.dates import dates
from structdb.law.times import add_months
from structdb.text.pipeline import tokenize_documents
from tests.documents import document

JOURNAL = Edition("Official Journal", published_on=date(2031, 5, 4))
IN_FORCE = "This Regulation shall enter into force on the twentieth day following that of its publication."


def act(*lines, language="en", edition=JOURNAL, **fields):
    return document("# Article 9", *lines, kind="act", language=language, edition=edition, **fields)


def read(tree):
    found = dates(tokenize_documents([tree])[0])
    return [(row.kind, row.date and row.date.isoformat(), row.is_general) for row in found]


@pytest.mark.parametrize(
    ("when", "expected"),
    [
        ("on the twentieth day following that of its publication in the Official Journal", "2031-05-24"),
        ("on the 20 th day after its publication", "2031-05-24"),
        ("on the third day following the day of its publication", "2031-05-07"),
        ("on the day following its publication", "2031-05-05"),
        ("on the day of its publication", "2031-05-04"),
        ("on the date of its adoption", "2031-04-27"),
        ("on the first day of the month following its publication", "2031-06-01"),
        ("on the first day of the fourth calendar month following its publication", "2031-09-01"),
        ("three months after its publication", "2031-08-04"),
        ("on 1 July 2031", "2031-07-01"),
        ("on 31 June 2031", None),
        ("on the day of its notification", None),
        ("on the fifth working day following its publication", None),
        ("on the day of publication of the report referred to in Article 3", None),
    ],
)
def test_entry_into_force(when, expected):
    tree = act(
        f"This Regulation shall enter into force {when}.", title="Regulation of 27 April 2031 on kites"
    )
    assert read(tree) == [("entry_into_force", expected, True)]


def test_a_consolidation_counts_from_its_act_and_a_draft_from_nothing():
    assert read(act(IN_FORCE, published_on=date(2040, 1, 1)))[0][1] == "2031-05-24"
    assert read(act(IN_FORCE, published_on=date(2040, 1, 1), edition=None))[0][1] is None


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["It shall apply from 25 May 2033."], [("2033-05-25", True)]),
        (["It shall apply 24 months after its entry into force."], [("2033-05-24", True)]),
        (["It shall apply from the date of entry into force of the delegated act."], [(None, True)]),
        (["It shall apply to contracts concluded before 1 May 2020."], []),
        (["Article 4 of Regulation (EU) 2020/1 shall apply until 1 May 2032."], []),
        (["As regards vans, this Regulation shall apply from 1 May 2032."], [("2032-05-01", False)]),
        (
            ["It shall apply from 1 May 2033, except for Article 7, which shall apply from 1 May 2032."],
            [("2033-05-01", True), ("2032-05-01", False)],
        ),
        (
            ["It shall apply from 1 May 2033 to cars and from 1 May 2034 to vans."],
            [("2033-05-01", False), ("2034-05-01", False)],
        ),
        (
            ["It shall apply:", "(a) to cars from 1 May 2033;", "(b) from 1 May 2034 to vans."],
            [("2033-05-01", False), ("2034-05-01", False)],
        ),
    ],
)
def test_application(lines, expected):
    assert read(act(IN_FORCE, *lines))[1:] == [("application", *row) for row in expected]


def test_a_period_has_a_start_and_an_end():
    assert set(read(act("This Regulation shall apply from 1 July 2031 to 30 June 2032."))) == {
        ("application", "2031-07-01", True),
        ("expiry", "2032-06-30", True),
    }


def test_transposition_may_be_counted_from_a_later_article():
    tree = act(
        "Member States shall adopt and publish the laws necessary to comply with this Directive within "
        "two years of its entry into force. They shall apply those measures from 1 January 2034.",
        "Member States shall bring into force the laws necessary to comply with Article 5 by 1 June 2035.",
        "# Article 10",
        "This Directive shall enter into force on 1 June 2031.",
    )
    assert read(tree)[:3] == [
        ("transposition", "2033-06-01", True),
        ("application", "2034-01-01", True),
        ("transposition", "2035-06-01", False),
    ]


def test_the_dates_of_other_texts_are_not_the_acts():
    tree = act("A decision to revoke ends the power. It shall take effect the day following its publication.")
    tree.sections[0].children.append(Paragraph("This Regulation shall apply from 1 May 2040.", "quote"))
    agreement = Section(
        "article", "Article 1", None, [Paragraph("This Agreement shall expire on 1 May 2040.")]
    )
    tree.sections += [Section("final", children=[Paragraph("Done at Brussels.", "signature")]), agreement]
    assert read(tree) == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "fr",
            "Le présent règlement entre en vigueur le vingtième jour suivant celui de sa publication. Il est "
            "applicable à partir du 1er juin 2033. Toutefois, l’article 5 s’applique six mois après la date "
            "d’entrée en vigueur. Les États membres mettent en vigueur les dispositions nécessaires pour se "
            "conformer à la présente directive au plus tard le 2 août 2032. Il expire le 31 décembre 2040.",
        ),
        (
            "de",
            "Diese Verordnung tritt am zwanzigsten Tag nach ihrer Veröffentlichung im Amtsblatt in Kraft. "
            "Sie gilt ab dem 1. Juni 2033. Artikel 5 gilt jedoch sechs Monate nach ihrem Inkrafttreten. Die "
            "Mitgliedstaaten setzen die Vorschriften in Kraft, die erforderlich sind, um dieser Richtlinie "
            "bis zum 2. August 2032 nachzukommen. Sie gilt bis zum 31. Dezember 2040.",
        ),
        (
            "bg",
            "Настоящият регламент влиза в сила на двадесетия ден след деня на публикуването му. Прилага "
            "се от 1 юни 2033 г.\nЧлен 5 обаче се прилага шест месеца след влизането му в сила. "
            "Държавите членки въвеждат в сила мерките, за да се съобразят с настоящата директива, до 2 "
            "август 2032 г.\nТой се прилага до 31 декември 2040 г.",
        ),
    ],
)
def test_other_languages(language, text):
    assert read(act(*text.split("\n"), language=language)) == [
        ("entry_into_force", "2031-05-24", True),
        ("application", "2033-06-01", True),
        ("application", "2031-11-24", False),
        ("transposition", "2032-08-02", True),
        ("expiry", "2040-12-31", True),
    ]


def test_a_month_without_that_day_ends_the_period_on_its_last():
    assert add_months(date(2031, 8, 31), 6) == date(2032, 2, 29)
