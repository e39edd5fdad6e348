"""The share of acts whose brief has their date and their highest fine.

    python scripts/check_briefs.py CORPUS/eur-lex-sum CORPUS/twins

An act's date and fine are read from the raw English file by the plain patterns below, which share nothing
with structdb's loaders, its reader of dates or its briefs. An act in which they find none is not counted.
"""

import argparse
import calendar
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from html import unescape
from pathlib import Path

import structdb

DAY = rf"(\d\d? (?:{'|'.join(calendar.month_name[1:])}) \d{{4}})"
ACT = r"This (?:Regulation|Directive|Decision)"
# In the order in which they matter to a reader.
STATED = (
    rf"(?:^|\. )(?:{ACT}|It) shall apply (?:as )?from {DAY}",
    rf"to comply with this Directive,? (?:by|before|not? later than|on) {DAY}",
    rf"{ACT} shall enter into force on {DAY}",
)
COUNTED = (
    rf"{ACT} shall enter into force on the (twentieth |20th |third |seventh )?day "
    r"(following|after|of)\b.{0,30}publication"
)
DAYS = {"twentieth ": 20, "20th ": 20, "third ": 3, "seventh ": 7, None: 1}
SANCTION = re.compile(r"\bfines?\b|pecuniary (?:sanction|penalt)|administrative penalt", re.IGNORECASE)
MONEY = re.compile(r"(?:EUR|ECU) (\d[\d ]*\d)( million)?|(\d[\d ]*\d)( million)? (?:EUR|ECU|euros?)\b")
SHARE = re.compile(r"(\d+(?:,\d+)?) ?%(?:(?!daily)[^.;%]){0,60}turnover")


def lines_of(text: str) -> list[str]:
    return [line for line in (" ".join(line.split()) for line in text.splitlines()) if line]


def enacted(lines: list[str]) -> list[str]:
    """From the first article to the signature."""
    start = next((at for at, line in enumerate(lines) if re.match(r"HA(S|VE) (ADOPTED|DECIDED)", line)), 0)
    return lines[
        start : next((at for at in range(start, len(lines)) if lines[at].startswith("Done at")), None)
    ]


def act_date(lines: list[str]) -> date | None:
    own = enacted(lines)
    for pattern in STATED:
        if found := [day for line in own for day in re.findall(pattern, line)]:
            return datetime.strptime(found[0], "%d %B %Y").date()
    published = re.search(r"\b\d{1,2}\.\d{1,2}\.\d{4}\b|(?<=, )\d\d/\d\d/\d{4}", " ".join(lines[:6]))
    counted = next(filter(None, (re.search(COUNTED, line) for line in own)), None)
    # The date at the top of a consolidated text is not that of the act's publication.
    is_consolidated = any("documentation tool" in line for line in lines[:12])
    if is_consolidated or not published or not counted:
        return None
    days = 0 if counted[2] == "of" else DAYS[counted[1]]
    return datetime.strptime(published[0].replace("/", "."), "%d.%m.%Y").date() + timedelta(days)


def highest_fine(lines: list[str]) -> list[str]:
    """The highest sum and the highest share of turnover, as written, in or under a sentence on fines."""
    sums, shares, lead_in = [], [], ""
    for line in enacted(lines):
        if re.match(r"Article \d+\w*$|\d+\.(?: |$)", line):
            lead_in = ""
        if SANCTION.search(f"{lead_in} {line}"):
            for match in MONEY.finditer(line):
                number = int((match[1] or match[3]).replace(" ", ""))
                sums.append((number * (10**6 if match[2] or match[4] else 1), match[0]))
            shares += [(float(match[1].replace(",", ".")), match[0]) for match in SHARE.finditer(line)]
        if line.endswith(":"):
            lead_in += line
    return [max(found)[1] for found in (sums, shares) if found]


def acts(folder: Path) -> Iterator[tuple[str, Path, list[str]]]:
    """Each act's name, a file that holds only it, and its raw lines."""
    for path in sorted(folder.rglob("*.en.html")):
        text = re.sub(
            r"</(?:p|div|td|h\d)>|<br ?/?>", "\n", " ".join(path.read_text("utf-8", "replace").split())
        )
        yield path.name, path, lines_of(unescape(re.sub(r"<head.*?</head>|<[^>]*>", "", text)))
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(folder.glob("*.jsonl")):
            for line in path.read_text("utf-8").split("\n"):
                if line:
                    record, single = json.loads(line), Path(scratch, "act.jsonl")
                    single.write_text(line, "utf-8")
                    yield record["celex_id"], single, lines_of(record["reference"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--misses", action="store_true", help="Name each act whose brief lacks something.")
    arguments = parser.parse_args()
    for folder in arguments.folders:
        counts: Counter[str] = Counter()
        for name, path, lines in acts(folder):
            day, fine = act_date(lines), highest_fine(lines)
            wanted = {"dates": [f"{day.day} {day:%B %Y}"] if day else [], "amounts": fine}
            counts["acts"] += 1
            if not day and not fine:
                continue
            rows = structdb.brief(path, on_error=lambda error: None).to_frame().to_dict("records")
            for heading, texts in wanted.items():
                printed = "".join(str(rows[0].get(heading, "")).split()) if rows else ""
                has_all = all("".join(text.split()) in printed for text in texts)
                counts[heading] += bool(texts)
                counts[heading, "found"] += bool(texts) and has_all
                if arguments.misses and not has_all:
                    print(name, heading, *texts, sep="\t", flush=True)
        print(f"{folder.name}: {counts['acts']:,} English acts")
        for heading, what in (("dates", "date"), ("amounts", "highest fine")):
            found, total = counts[heading, "found"], counts[heading]
            print(f"  brief has the {what}: {found:,} of {total:,} ({found / max(total, 1):.1%})")


if __name__ == "__main__":
    main()
