"""What `show` tells of one provision: its text, its defined terms, what it cites and what cites it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from structdb.errors import BadInput, NotFound, UsageError
from structdb.law.notices import repeal_notice
from structdb.law.places import format_place, paragraphs_at, parse_place, places
from structdb.law.provisions import DIVISIONS, is_within, provision_ids, section_ids
from structdb.law.references import cross_references
from structdb.law.terms import terms_used
from structdb.store.citations import citations_of
from structdb.store.database import Database
from structdb.text.columns import Tokenized
from structdb.text.pipeline import paragraph_texts

_INDENT = "    "


@dataclass(frozen=True)
class Line:
    """A paragraph of the provision."""

    provision: str
    path: str
    depth: int  # among lists within lists
    text: str  # with its label


@dataclass(frozen=True)
class Term:
    term: str
    provision: str
    path: str
    text: str


@dataclass(frozen=True)
class Reference:
    key: str  # of the act in which it stands
    provision: str
    path: str
    text: str  # as written
    relation: str
    target_work_key: str
    target_provision: str | None


@dataclass(frozen=True, repr=False)
class Provision:
    key: str
    work_key: str
    language: str
    title: str
    provision: str
    path: str
    lead_ins: list[str]  # the words that a point continues, outermost first
    lines: list[Line]
    terms: list[Term]
    cites: list[Reference]
    cited_by: list[Reference]

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines)

    def to_dict(self) -> dict[str, object]:
        fields = asdict(self) | {"text": self.text}
        del fields["lines"]
        return fields

    def __repr__(self) -> str:
        context = [f"{_INDENT * depth}{text} […]" for depth, text in enumerate(self.lead_ins)]
        body = [f"{_INDENT * line.depth}{line.text}" for line in self.lines]
        terms = [f"[{term.path}] {term.text}".replace("\n", f"\n{_INDENT}") for term in self.terms]
        cites = _by_act(
            (row.relation, row.target_work_key, self._place(row.target_provision)) for row in self.cites
        )
        cited_by = _by_act((row.relation, row.key, row.path) for row in self.cited_by)
        blocks = [f"{self.key}: {self.title}", "\n".join([f"[{self.path}]", *context, *body])]
        lists = {"Defined terms": terms, "Cites": self._named(cites), "Cited by": self._named(cited_by)}
        blocks += ["\n".join([f"{name}:", *dict.fromkeys(rows)]) for name, rows in lists.items() if rows]
        return "\n\n".join(blocks)

    def _place(self, provision: str | None) -> str:
        return format_place(provision, self.language) if provision else "as a whole"

    def _named(self, groups: dict[tuple[str, str], list[str]]) -> list[str]:
        return [
            f"{'This act' if act in (self.key, self.work_key) else act}"
            f"{'' if relation == 'cites' else f' ({relation})'}: {'; '.join(dict.fromkeys(names))}"
            for (relation, act), names in groups.items()
        ]


def _by_act(rows: Iterable[tuple[str, str, str]]) -> dict[tuple[str, str], list[str]]:
    groups = defaultdict(list)
    for relation, act, place in rows:
        groups[relation, act].append(place)
    return groups


def read_provision(database: Database, act: Tokenized, place: str) -> Provision:
    """The store is asked, for what other acts cite, only if the act is from it."""
    info, (name, rows) = act.info, _find(act, place)
    ids, paths, lead_ins = provision_ids(act), places(act), act.paragraphs.lead_in.tolist()
    texts = [
        " ".join(filter(None, pair)) for pair in zip(act.paragraphs.label, paragraph_texts(act), strict=True)
    ]

    def above(row: int) -> list[int]:
        return [] if lead_ins[row] < 0 else [*above(lead_ins[row]), lead_ins[row]]

    shown, inside = set(rows), {name, *(ids[row] for row in rows)}
    cites, cited_by = [], []
    for found in cross_references(act):
        row, target = found.paragraph, (found.target_work_key, found.target_provision)
        reference = Reference(info.key, ids[row], paths[row], found.text, found.relation, *target)
        if row in shown:
            cites.append(reference)
        elif found.target_work_key == info.work_key and found.target_provision in inside:
            cited_by.append(reference)
    if info.id:
        with database.reading() as db:
            cited_by += [
                Reference(key, at, format_place(at, info.language), text, relation, info.work_key, target)
                for key, at, text, relation, target in citations_of(db, info)
                # To amend or repeal an article is to do so to each of its paragraphs.
                if target in inside or (relation != "cites" and (target is None or is_within(name, target)))
            ]
    return Provision(
        key=info.key,
        work_key=info.work_key,
        language=info.language,
        title=info.title,
        provision=name,
        path=paths[rows[0]],
        lead_ins=[texts[row] for row in above(rows[0])],
        lines=[Line(ids[row], paths[row], len(above(row)), texts[row]) for row in rows],
        terms=[Term(t.term, ids[t.paragraph], paths[t.paragraph], t.text) for t in terms_used(act, rows)],
        cites=list(dict.fromkeys(cites)),
        cited_by=list(dict.fromkeys(cited_by)),
    )


def _find(act: Tokenized, place: str) -> tuple[str, list[int]]:
    """A typed place's id and paragraphs."""
    key, language = act.info.key, act.info.language
    if act.info.kind != "act":
        raise UsageError(
            f"{key} is of kind {act.info.kind}, and only acts have provisions. Leave out the place."
        )
    if notice := repeal_notice(act):
        raise BadInput(notice.refusal())
    name = parse_place(place, language)
    if name is None:
        raise UsageError(
            f'{place!r} is not one place in an act. Write it as "Article 17(1)" or "recital 26".'
        )
    if rows := paragraphs_at(act, name):
        return (provision_ids(act)[rows[0]] if name.startswith(DIVISIONS) else name), rows
    raise NotFound(f"{key} has no {format_place(name)}. {_what_there_is(act, name)}")


def _what_there_is(act: Tokenized, name: str) -> str:
    if alike := [
        format_place(other) for other in dict.fromkeys(section_ids(act)) if other.endswith(f".{name}")
    ]:
        return f"It has: {'; '.join(alike)}."
    if name.startswith("rct_") and act.info.key != act.info.work_key:
        return f"A consolidation leaves out the recitals; they are in {act.info.work_key}."
    while name := name.rpartition(".")[0]:
        if paragraphs_at(act, name):
            return f'Try "{format_place(name)}".'
    return "For its outline, leave out the place."
