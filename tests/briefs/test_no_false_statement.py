"""What a brief and a summary's notes say in their own words is true of the act, in each language."""

from datetime import date

import pytest

from structdb.briefs.compose import make_brief
from structdb.law.dates import dates
from structdb.summarizers.context.notes import date_notes, extract_notes
from structdb.summarizers.context.quotation import quote
from tests.briefs.test_acts import paths
from tests.briefs.test_nothing_missed import quoting
from tests.documents import view_of

IN_FORCE = {
    "en": "This Regulation shall enter into force on 1 May 2030.",
    "fr": "Le présent règlement entre en vigueur le 1er mai 2030.",
    "de": "Diese Verordnung tritt am 1. Mai 2030 in Kraft.",
    "bg": "Настоящият регламент влиза в сила на 1 май 2030 г.",
}


def in_each_language(*texts):
    return pytest.mark.parametrize(("language", "text"), list(zip(IN_FORCE, texts, strict=True)))


def act(language, *lines, last=(), key="32030R0001", **fields):
    lines = (*lines, "# Article 9", IN_FORCE[language], *last)
    return view_of(*lines, key=key, kind="act", language=language, **fields)


@in_each_language(
    "It shall apply from 1 June 2031 or the day of the treaty, whichever is the later.",
    "Il s'applique à partir du 1er juin 2031 ou du jour du traité, la date la plus tardive étant retenue.",
    "Sie gilt ab dem 1. Juni 2031 oder ab dem Tag des Vertrags, je nachdem, was später eintritt.",
    "Той се прилага от 1 юни 2031 г. или от деня на договора, ако тази дата е по-късна.",
)
def test_a_conditional_day_is_not_stated(language, text):
    view = act(language, last=[text])
    assert {row.kind: row.date for row in dates(view.document)} == {
        "entry_into_force": date(2030, 5, 1),
        "application": None,
    }
    assert "For the day from which it applies, see" in date_notes(view.document)[0]


@in_each_language(
    "It shall apply to the islands from dates to be fixed by the Council.",
    "Il s'applique aux îles à compter de dates à arrêter par le Conseil.",
    "Sie gilt für die Inseln ab den Zeitpunkten, die der Rat festlegt.",
    "Той се прилага за островите от дати, определени от Съвета.",
)
def test_a_day_still_to_be_fixed_is_pointed_to(language, text):
    view = act(language, last=[text])
    assert ", see " in date_notes(view.document)[0]
    assert text in [one.text for one in make_brief(view)["dates"].sentences]


@in_each_language(
    "For the purposes of Article 8 of Regulation (EU) 2015/99, the 25 % factor is replaced by:",
    "Aux fins de l'article 8 du règlement (UE) 2015/99, le facteur de 25 % est remplacé par:",
    "Für die Zwecke von Artikel 8 der Verordnung (EU) 2015/99 wird der Faktor 25 % ersetzt durch:",
    "За целите на член 8 от Регламент (ЕС) 2015/99 коефициентът 25 % се заменя със:",
)
def test_a_rule_of_calculation_amends_nothing(language, text):
    brief = make_brief(act(language, "# Article 1", text, "(a) 2 %;", "(b) 3 %."))
    assert not brief["changes"].sentences
    assert "other acts" not in str(brief)


def test_a_form_of_words_does_not_make_an_amending_act():
    view = quoting("Each kite shall bear the following words:", "‘Keep away from power lines.’")
    assert "amends other acts" not in str(make_brief(view))


@in_each_language(
    "Regulation (EU) 2015/99 is repealed.|It shall continue to apply to older kites.",
    "Le règlement (UE) 2015/99 est abrogé.|Il continue de régir les anciens cerfs-volants.",
    "Die Verordnung (EU) 2015/99 wird aufgehoben.|Für ältere Drachen bleibt sie maßgeblich.",
    "Регламент (ЕС) 2015/99 се отменя.|Той остава меродавен за старите хвърчила.",
)
def test_a_repeal_comes_with_its_saving(language, text):
    part = make_brief(act(language, "# Article 8", *text.split("|")))["changes"]
    assert [one.text for one in part.sentences] == text.split("|")


@in_each_language(
    "Fines of up to five thousand units of account apply.|Fines of up to one million units of account apply.",
    "Les amendes vont à cinq mille unités de compte.|Les amendes vont à un million d'unités de compte.",
    "Die Geldbuße beträgt fünftausend Rechnungseinheiten.|Die Geldbuße beträgt zehn Prozent des Umsatzes.",
    "Глобата е до пет хиляди разчетни единици.|Глобата е до един милион разчетни единици.",
)
def test_the_highest_fine_comes_first_in_words_too(language, text):
    low, high = text.split("|")
    view = act(language, "# Article 2", low, "# Article 3", high)
    assert paths(make_brief(view)["amounts"]) == ["Article 3", "Article 2"]


def test_a_quotation_that_stops_at_a_comma_is_marked():
    view = act("en", "# Article 1", "Small carriers are exempt,", "where they carry under 9 tonnes.")
    assert "The sentence goes on" in quote(view, [0])[0].marked


@in_each_language(
    "Member States shall take all appropriate measures to penalise infringements.",
    "Les États membres prennent les mesures propres à réprimer les infractions.",
    "Die Mitgliedstaaten treffen Maßnahmen, um Verstöße zu ahnden.",
    "Държавите членки вземат мерки за наказване на нарушенията.",
)
def test_a_duty_to_punish_is_not_passed_over(language, text):
    part = make_brief(act(language, "# Article 2", text))["amounts"]
    assert "Article 2" in " ".join([*paths(part), *part.notes])


@in_each_language(
    "Disclosure of the scope of application",
    "Publication du champ d'application",
    "Offenlegung des Anwendungsbereichs",
    "Оповестяване на обхват",
)
def test_the_scope_of_something_else_is_not_the_acts(language, text):
    view = act(language, f"# Article 1: {text}", "Banks publish form A each year.")
    assert not make_brief(view)["scope"].sentences


def test_a_duty_to_adapt_other_acts_changes_none():
    view = act("en", "# Article 2", "Other Union legal acts shall be adapted to these principles.")
    assert not make_brief(view)["changes"].sentences


@in_each_language(
    "Exclusion of waiver", "Irrecevabilité des dérogations", "Ausschluss des Verzichts", "Изключване на отказ"
)
def test_a_ban_on_waivers_is_no_exception(language, text):
    view = act(language, f"# Article 1: {text}", "These duties may not be limited.")
    assert text not in " ".join(extract_notes(view, []))


def test_a_summary_of_a_consolidation_warns_of_later_dates():
    view = act("en", key="02030R0001-20330101", published_on=date(2033, 1, 1))
    assert "may apply from later dates" in date_notes(view.document)[0]
