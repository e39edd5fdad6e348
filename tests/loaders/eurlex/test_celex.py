import pytest

from structdb.loaders.eurlex.celex import celex_from_eli, celex_from_title, find_celex, work_key


@pytest.mark.parametrize(
    ("text", "celex"),
    [
        ("32016r0679.en.html", "32016R0679"),
        ("CELEX_02016R0679-20160504_EN_TXT.html", "02016R0679-20160504"),
        ("TXT/?uri=CELEX%3A32008R0593R%2802%29", "32008R0593R(02)"),
        ("62022CJ0128.html", "62022CJ0128"),
        ("12016E062.fr.html", "12016E062"),
        ("L_2016119EN.01000101.html", None),
    ],
)
def test_a_number_is_found_in_a_file_name_or_address(text, celex):
    assert find_celex(text) == celex


def test_a_consolidation_belongs_to_its_act_but_a_corrigendum_does_not():
    assert work_key("02016R0679-20160504") == "32016R0679"
    assert work_key("01994A0103(01)-20160504") == "21994A0103(01)"
    assert work_key("32016R0679R(02)") == "32016R0679R(02)"


def test_an_eli_address_names_its_act():
    assert celex_from_eli("http://data.europa.eu/eli/reg/2004/261/oj/eng") == "32004R0261"
    assert celex_from_eli("http://data.europa.eu/eli/dec_impl/2021/914/oj") == "32021D0914"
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
