"""Naming an act as people do."""

import pytest

from structdb.law.names import Titled, works_named

ACTS = [
    Titled("32031R0007", "en", "Regulation (EU) 2031/7 on kites (General Kite Safety Regulation) (recast)"),
    Titled("32031R0007", "fr", "Règlement (UE) 2031/7 (règlement général sur la sécurité des voiles)"),
    Titled("32031L0007", "en", "Directive (EU) 2031/7 on lines (‘the Tether 2 Directive’)"),
    Titled("32004R2006", "en", "Regulation (EC) No 2006/2004 on reels (REEL) (Text with EEA relevance)"),
    Titled("32006R2004", "en", "Regulation (EC) No 2004/2006 on spars (Light Aircraft Act)"),
    Titled("32031R0008", "de", "Verordnung (EU) 2031/8 (Drachenflug-Rahmenverordnung)"),
    Titled("31995L0012", "en", "Directive 95/12/EC on tails"),
    Titled("32003H0009", "en", "Commission Recommendation on wind (2003/9/EC)"),
]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("2031/7", ["32031L0007", "32031R0007"]),
        ("Regulation (EU) 2031/7", ["32031R0007"]),
        ("directive (UE) 2031/7", ["32031L0007"]),
        ("Decision 2031/7", []),
        ("Recommendation 2031/7", []),
        ("Recommendation 2003/9/EC", ["32003H0009"]),
        ("Regulation (EC) No 2006/2004", ["32004R2006"]),
        ("2004/2006", ["32006R2004"]),
        ("95/46", []),
        ("Council Directive 95/12/EC", ["31995L0012"]),
        ("folder/2031/7", []),
        ("general kite safety regulation", ["32031R0007"]),
        ("Reg. 2031/7", ["32031R0007"]),
        ("DF-RVO", ["32031R0008"]),
        ("DSGVO", []),
        ("GKSR", ["32031R0007"]),
        ("RGSV", ["32031R0007"]),
        ("the LA Act", ["32006R2004"]),
        ("Tether2", ["32031L0007"]),
        ("REEL Regulation", ["32004R2006"]),
        *((word, []) for word in ("EU", "EC", "recast", "Text with EEA relevance", "", "Regulation")),
    ],
)
def test_names(name, expected):
    assert works_named(name, ACTS) == expected
