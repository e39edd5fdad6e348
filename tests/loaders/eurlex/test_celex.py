import pytest

from structdb.errors import Note
from structdb.loaders.eurlex.celex import celex_from_eli, celex_from_title, find_celex, work_key
from structdb.loaders.keys import global_key
from tests.loaders.eurlex.pages import journal_page, load, p


@pytest.mark.parametrize(
    ("text", "celex"),
    [
        ("32016r0679.en.html", "32016R0679"),
        ("CELEX_02016R0679-20160504_EN_TXT.html", "02016R0679-20160504"),
        ("TXT/?uri=CELEX%3A32008R0593R%2802%29", "32008R0593R(02)"),
        ("62022CJ0128.html", "62022CJ0128"),
        ("12016E062.fr.html", "12016E062"),
        ("CELEX_12016E_PRO_02_EN.html", "12016E/PRO/02"),
        ("12016E_TXT_2024.html", "12016E/TXT"),
        ("L_2016119EN.01000101.html", None),
    ],
)
def test_a_number_is_found_in_a_file_name_or_address(text, celex):
    assert find_celex(text) == celex


def test_a_consolidation_belongs_to_its_act_but_a_corrigendum_does_not():
    assert work_key("02016R0679-20160504") == "32016R0679"
    assert work_key("01994A0103(01)-20160504") == "21994A0103(01)"
    assert work_key("02008E0944-20190917") == "32008E0944"
    assert work_key("02016E/TXT-20200301") == "12016E/TXT"
    assert work_key("01976X1008(01)-20020923") == "41976X1008(01)"
    assert work_key("32016R0679R(02)") == "32016R0679R(02)"


def test_an_eli_address_names_its_act():
    assert celex_from_eli("http://data.europa.eu/eli/reg/2004/261/oj/eng") == "32004R0261"
    assert celex_from_eli("http://data.europa.eu/eli/dec_impl/2021/914/oj") == "32021D0914"
    assert celex_from_eli("http://data.europa.eu/eli/dec/2012/243(2)/oj") == "32012D0243"
    assert celex_from_eli("http://data.europa.eu/eli/treaty/tfeu_2016/oj") is None


@pytest.mark.parametrize(
    ("title", "language", "celex"),
    [
        ("REGULATION (EU) 2016/679 OF THE EUROPEAN PARLIAMENT", "en", "32016R0679"),
        ("Regulation (EC) No 2006/2004 of the European Parliament", "en", "32004R2006"),
        ("Regulation (EC) No 2019/2004 of the Council", "en", "32004R2019"),
        ("Council Regulation (EEC) No 1017/68 of 19 July 1968", "en", "31968R1017"),
        ("Decision No 243/2012/EU of the European Parliament", "en", "32012D0243"),
        ("COUNCIL DIRECTIVE of 26 June 1990 amending Directive 77/1/EEC (90/428/EEC)", "en", "31990L0428"),
        ("ДИРЕКТИВА 2004/38/ЕО НА СЪВЕТА", "bg", "32004L0038"),
        ("AZ EURÓPAI PARLAMENT ÉS A TANÁCS (EU) 2016/679 RENDELETE", "hu", "32016R0679"),
        ("A TANÁCS 2019/2004/EK RENDELETE", "hu", "32004R2019"),
        ("Corrigendum to Regulation (EC) No 593/2008", "en", None),
        ("COMMISSION NOTICE Guidelines on Regulation (EC) No 261/2004", "en", None),
        ("COMMISSION DECISION of 18 March 2019 under Directive 2009/1/EC", "en", None),
        ("DECISION OF THE EEA JOINT COMMITTEE No 317/2015", "en", None),
    ],
)
def test_only_a_plain_acts_title_implies_its_number(title, language, celex):
    assert celex_from_title(title, language) == celex


ARTICLE = p("ti-art", "Article 1") + p("normal", "Kites shall be flown by day.")


def test_an_acts_title_outranks_a_number_in_its_files_name():
    with pytest.warns(Note, match="32099R0007, not 31995L0046"):
        assert load(journal_page(ARTICLE), "kites (amends 31995L0046).html").key == "32099R0007"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("key", ["32099R0007", "02099R0007-20990601", "32099R0007(01)"])
def test_a_files_name_may_say_more_than_the_title(key):
    assert load(journal_page(ARTICLE), f"31995L0046 amended by {key}.html").key == key


@pytest.mark.parametrize("act", ["42000A0922(02)", "22000A0922(02)"])
def test_a_consolidations_link_gives_its_acts_sector(act):
    link = f'<a href="http://publications.europa.eu/resource/celex/{act.replace("(", "%28")}">►B</a>'
    body = (
        p("reference", "02000A0922(02) — EN — 01.02.2030") + p("arrow", link) + p("title-doc-first", "PACT")
    )
    assert load(f"<html><body>{body}{ARTICLE}</body></html>").work_key == act


@pytest.mark.parametrize(
    ("key", "normal"),
    [
        ("10.7554/eLife.00190", "10.7554/elife.00190"),
        ("https://doi.org/10.1/A%3Cb", "10.1/a<b"),
        ("DOI: 10.1/ABC", "10.1/abc"),
        ("32016r0679", "32016R0679"),
        ("0", None),
        ("notes-32016R0679", None),
    ],
)
def test_only_a_doi_or_celex_number_is_global(key, normal):
    assert global_key(key) == normal
