"""Units are carried to another language's text by provision, and never to a wrong one."""

from hypothesis import given, settings
from hypothesis import strategies as st

from structdb.summarizers.alignment import carry_over
from tests.documents import view_of

ENGLISH = (
    "# Article 1: Fees",
    "1. A keeper shall pay a fee of EUR 1 500 for each hive; the fee is due within 30 days.",
    "2. The register is public. It is kept for 10 years by the authority of the region of the hives.",
    "# Article 2: Licences",
    "A licence is granted where:",
    "(a) the keeper has passed the examination;",
    "(b) the hives stand 50 metres from a road.",
    "# Article 3: Reports",
    "The Commission shall report by 1 May 2031.",
)
FRENCH = (
    "# Article 1: Redevances",
    "1. L'apiculteur paie une redevance de 1 500 EUR par ruche. Elle est due dans les 30 jours.",
    "2. Le registre est public. Il est tenu pendant 10 ans par l'autorité de la région où sont les ruches.",
    "# Article 2: Licences",
    "Une licence est accordée lorsque:",
    "(a) l'apiculteur a réussi l'examen prévu;",
    "(b) les ruches sont à 50 mètres d'une route.",
    "# Article 3: Rapports",
    "La Commission fait rapport avant le 1 mai 2031.",
)


def carried(units, french=FRENCH):
    target = view_of(*french, kind="act", language="fr")
    return [target.text[unit] for unit in carry_over(view_of(*ENGLISH, kind="act"), target, units)]


def test_a_sentence_that_is_split_in_the_other_language_comes_whole():
    assert " ".join(carried([0])) == FRENCH[1].removeprefix("1. ")


def test_one_sentence_of_a_paragraph_comes_without_the_others():
    assert carried([1]) == ["Le registre est public."]


def test_a_missing_provision_is_not_replaced_by_its_neighbour():
    assert carried([0, 6], FRENCH[3:]) == [FRENCH[-1]]


def test_a_provision_with_the_same_number_and_other_content_is_left_out():
    assert carried([6], (*FRENCH[:-1], "La directive 98/27 est abrogée le 29 juin 2009.")) == []


def test_a_whole_list_stays_whole_where_its_points_are_split_otherwise():
    french = (*FRENCH[:5], "(a) l'apiculteur a réussi l'examen et les ruches sont à 50 mètres d'une route.")
    assert carried([3, 4, 5], french) == [french[4], french[5].removeprefix("(a) ")]


def test_a_list_whose_lead_in_is_missing_is_left_out():
    assert carried([3, 4, 5], (*FRENCH[:4], *FRENCH[5:])) == []


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.sets(st.integers(0, 6)))
def test_a_text_is_aligned_with_itself(units):
    view = view_of(*ENGLISH, kind="act")
    assert carry_over(view, view, units) == sorted(units)
