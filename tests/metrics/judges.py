"""A slow, obvious version of each metric, from a Plain document to a list of numbers."""

import math
from collections import Counter
from functools import partial
from itertools import groupby
from statistics import fmean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from structdb.law.definitions import definitions
from structdb.law.provisions import is_within, provisions
from structdb.law.references import cross_references
from structdb.metrics.library.cues import cue_table
from structdb.text.language import get_language
from structdb.text.stemmers import stem_words
from structdb.text.tokens import words


def ratio(a, b):
    return a / b if b else 0


def scaled(values):
    return [ratio(value, max(values)) for value in values]


def frequencies(doc):
    return Counter(term for unit in doc.units for term in unit.terms)


def places(groups):
    """For each member: its run's number, the number of runs, its number in the run, and the run's length."""
    runs = [len(list(run)) for _, run in groupby(groups)]
    return [(r, len(runs), i, n) for r, n in enumerate(runs, 1) for i in range(1, n + 1)]


def articles(doc):
    return [next((s for s in u.around if doc.kinds[s] == "article"), u.around[0]) for u in doc.units]


def chapters(doc):
    def chapter(unit):
        divisions = [s for s in unit.around if doc.kinds[s] in ("chapter", "title", "part")]
        top = unit.around[-1]
        return divisions[0] if divisions else "loose" if doc.kinds[top] == "article" else top

    return [chapter(unit) for unit in doc.units]


def tf_isf_vectors(doc):
    holders = Counter(term for unit in doc.units for term in set(unit.terms))
    return [
        {term: count * math.log(len(doc.units) / holders[term]) for term, count in Counter(u.terms).items()}
        for u in doc.units
    ]


def sublinear_vectors(doc):
    if not any(unit.terms for unit in doc.units):
        return [{} for _ in doc.units]
    rows = TfidfVectorizer(analyzer=lambda unit: unit.terms, sublinear_tf=True).fit_transform(doc.units)
    return [dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in rows]


def cosine(a, b):
    dot = sum(weight * b.get(term, 0) for term, weight in a.items())
    return ratio(dot, math.hypot(*a.values()) * math.hypot(*b.values()))


def vector_sum(vectors):
    total = Counter()
    for vector in vectors:
        total.update(vector)
    return total


def luhn(doc):
    counts = Counter({term: n for term, n in frequencies(doc).items() if not term.isnumeric()})
    frequent = [n for _, n in counts.most_common(math.ceil(len(counts) / 10))]
    significant = {term for term, n in counts.items() if n >= 2 and n >= min(frequent)}
    scores = []
    for unit in doc.units:
        clusters = []
        for place, term in enumerate(unit.slots):
            if term in significant and clusters and place - clusters[-1][-1] - 1 <= 4:
                clusters[-1].append(place)
            elif term in significant:
                clusters.append([place])
        scores.append(max((len(c) ** 2 / (c[-1] - c[0] + 1) for c in clusters), default=0))
    return scores


def tfidf(doc):
    counts = frequencies(doc)
    return scaled([sum(counts[term] / max(counts.values()) for term in u.terms) for u in doc.units])


def average_frequency(doc):
    counts = frequencies(doc)
    return [fmean([counts[term] / counts.total() for term in u.terms] or [0]) for u in doc.units]


def centroid_similarity(doc):
    vectors = tf_isf_vectors(doc)
    centroid = vector_sum(vectors)
    return [cosine(vector, centroid) for vector in vectors]


def location(doc):
    paragraphs = list({unit.paragraph: unit.around[0] for unit in doc.units}.items())
    at_edge = {
        p: i in (1, n)
        for (p, _), (*_, i, n) in zip(paragraphs, places(s for _, s in paragraphs), strict=True)
    }
    own = places(unit.paragraph for unit in doc.units)
    return [
        (i in (1, n)) / 2 + at_edge[u.paragraph] / 2 for u, (*_, i, n) in zip(doc.units, own, strict=True)
    ]


def share(unit, terms):
    return ratio(len(terms & set(unit.terms)), len(terms))


def title_overlap(doc):
    title = doc.terms_of("title")
    return [share(unit, title) for unit in doc.units]


def heading_overlap(doc):
    headed = {
        unit.around[0]: doc.terms_of("heading", unit.around[0]) for k, unit in doc.others if k == "heading"
    }
    return [share(u, next((headed[s] for s in u.around if s in headed), set())) for u in doc.units]


def keyword_ratio(doc):
    keywords = doc.terms_of("keyword") or {term for term, _ in frequencies(doc).most_common(10)}
    return [share(unit, keywords) for unit in doc.units]


def cue_words(doc):
    def fits(part, word):
        return word.startswith(part[:-1]) if part.endswith("*") else word == part

    def count(kind, words):
        cues = [cue.split() for cue in cue_table(doc.document.info.language)[kind].split(",")]
        return sum(all(map(fits, c, words[i:])) for c in cues for i in range(len(words) - len(c) + 1))

    return [count("bonus", unit.words) - count("stigma", unit.words) for unit in doc.units]


def pagerank(nodes, weight):
    edges = np.array([[weight(a, b) if a is not b else 0 for b in nodes] for a in nodes], float)
    shares = edges / np.maximum(edges.sum(axis=0), 1e-300)
    scores = np.ones(len(nodes))
    for _ in range(200):
        scores = 0.15 + 0.85 * shares @ scores
    return scores


def textrank(doc):
    def weight(a, b):
        return len(set(a.terms) & set(b.terms)) / sum(math.log(max(len(u.words), 2)) for u in (a, b))

    return pagerank(doc.units, weight)


def hiporank(doc):
    vectors = [{t: ratio(w, math.hypot(*v.values())) for t, w in v.items()} for v in tf_isf_vectors(doc)]
    rest = iter(vectors)
    sections = [[next(rest) for _ in run] for _, run in groupby(chapters(doc))]
    sums = [vector_sum(section) for section in sections]

    def counted(members, own):
        depths = [min(i, len(members) - 1 - i) for i in range(len(members))]
        return [member for member, depth in zip(members, depths, strict=True) if depth >= depths[own]]

    return [
        ratio(sum(cosine(v, other) for other in counted(section, i) if other is not v), len(section) - 1)
        + sum(cosine(v, other) for other in counted(sums, s)) / len(sections)
        for s, section in enumerate(sections)
        for i, v in enumerate(section)
    ]


def lsa_topics(doc):
    """Topics by units; None if two topics are so close in strength that the paper's answer is not unique."""
    rows = [
        [ratio(term in u.terms, len(set(u.terms)) ** 0.5) for u in doc.units] for term in frequencies(doc)
    ]
    _, values, vectors = np.linalg.svd(rows or [[0] * len(doc.units)], full_matrices=False)
    values = values[values > 1e-4][:11]
    if (-np.diff(values) < 0.003).any():
        return None
    return [value * vector for value, vector in zip(values[:10], vectors, strict=False)]


def lsa(doc):
    topics = lsa_topics(doc)
    if topics is None:
        return None
    return [max((abs(topic[i]) for topic in topics), default=0) for i in range(len(doc.units))]


def ngrams(words, n):
    return Counter(tuple(words[i : i + n]) for i in range(len(words) - n + 1))


def rouge(n, measure, doc):
    wanted, scores = ngrams(doc.reference, n), []
    for unit in doc.units:
        held = ngrams(unit.words, n)
        p, r = (ratio((held & wanted).total(), text.total()) for text in (held, wanted))
        scores.append({"precision": p, "recall": r, "f1": ratio(2 * p * r, p + r)}[measure])
    return scores


def times_cited(doc):
    ids, own = provisions(doc.document), doc.document.info.work_key
    targets = [
        row.target_provision
        for row in cross_references(doc.document)
        if row.target_work_key == own and row.target_provision
        if not is_within(ids[row.paragraph], row.target_provision)
    ]
    return [sum(is_within(ids[unit.paragraph], target) for target in targets) for unit in doc.units]


def defined_terms(doc):
    stems = partial(stem_words, get_language(doc.document.info.language).stemmer)
    terms = {tuple(stems(words(row.term))) for row in definitions(doc.document)}
    return [sum(term in ngrams(stems(unit.words), len(term)) for term in terms) for unit in doc.units]


JUDGES = {
    "sentence_order": lambda doc: [(i + 1) / len(doc.units) for i in range(len(doc.units))],
    "article_order": lambda doc: [run / runs for run, runs, _, _ in places(articles(doc))],
    "order_in_article": lambda doc: [i / n for *_, i, n in places(articles(doc))],
    "chapter_order": lambda doc: [run / runs for run, runs, _, _ in places(chapters(doc))],
    "order_in_chapter": lambda doc: [i / n for *_, i, n in places(chapters(doc))],
    "stopword_ratio": lambda doc: [ratio(sum(u.stop), len(u.words)) for u in doc.units],
    "word_count": lambda doc: scaled([len(u.words) for u in doc.units]),
    "rouge1_label": lambda doc: scaled(rouge(1, "f1", doc)),
    "tf_isf": lambda doc: [fmean(vector.values() or [0]) for vector in tf_isf_vectors(doc)],
    "numeric_share": lambda doc: [ratio(sum(map(str.isdigit, u.words)), len(u.words)) for u in doc.units],
    "position_in_paragraph": lambda doc: [
        (n - i + 1) / n for *_, i, n in places(u.paragraph for u in doc.units)
    ],
    "position_in_section": lambda doc: [
        (n - i + 1) / n for *_, i, n in places(u.around[0] for u in doc.units)
    ],
    "lexrank": lambda doc: pagerank(sublinear_vectors(doc), cosine),
    **{f"rouge{n}_{m}": partial(rouge, n, m) for n in (1, 2) for m in ("precision", "recall", "f1")},
    **{
        judge.__name__: judge
        for judge in (
            *(luhn, tfidf, average_frequency, centroid_similarity, location, title_overlap, heading_overlap),
            *(keyword_ratio, cue_words, textrank, hiporank, lsa, times_cited, defined_terms),
        )
    },
}
