"""The inputs of the two networks: one ranks a document's units for a topic, and one foresees the words."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView, once_per_view
from structdb.summarizers.learned.grams import Grams, joined, word_keys
from structdb.summarizers.learned.matrix import FeatureMatrix, Parts
from structdb.summarizers.topics.associations import Associations
from structdb.summarizers.topics.matching import Matches, key_of, stems_of, titled_section

_PLACES = 10  # the document is cut into so many
_FEEDBACK = 4  # how sharply the best matches outweigh the others


def salted(view: DocumentView, sort: str, keys: np.ndarray) -> np.ndarray:
    """Acts and other texts are learned from apart, and so are words, stems, titles and places."""
    return joined(key_of(f"{sort} {view.document.info.kind == 'act'}"), keys.astype(np.uint32))


@once_per_view
def cues(view: DocumentView) -> dict[str, Grams]:
    """What a unit is known by, under the keys of `Associations`."""
    stems, order = stems_of(view), np.arange(len(view))
    found = {
        "word": (word_keys(view.document.vocabulary)[view.words.ids], view.word_unit),
        "stem": (stems.keys[stems.units.keys[stems.units.gram]], stems.units.unit),
        "place": (order * _PLACES // len(view), order),
    }
    for sort, section in {"title": titled_section(view), "top_title": view.top_section}.items():
        grams, starts = ragged.gather(stems.headings.gram, ragged.offsets(stems.headings.size), section)
        found[sort] = stems.keys[stems.headings.keys[grams]], ragged.owners(starts)
    return {sort: Grams.of(salted(view, sort, keys), unit, len(view)) for sort, (keys, unit) in found.items()}


@once_per_view
def _structure(view: DocumentView) -> FeatureMatrix:
    order, stems = np.arange(len(view)), stems_of(view)
    runs = ragged.run_starts(titled_section(view))
    articles = np.cumsum(np.diff(view.within("article"), prepend=-1) > 0)
    parts: Parts = {
        "is_act": view.document.info.kind == "act",
        "units": np.log(len(view)),
        "length": np.log1p(view.length),
        "content": stems.units.size / np.maximum(view.length, 1),
        "position": order / len(view),
        "in_section": np.log1p(ragged.positions(runs)),
        "to_section_end": np.log(runs[1:][ragged.owners(runs)] - order),
        "in_paragraph": np.log1p(ragged.positions(ragged.run_starts(view.paragraph))),
        "article": np.log1p(articles),
        "articles_left": np.log1p(articles[-1] - articles),
        "has_lead_in": view.lead_in >= 0,
        "is_lead_in": np.isin(order, view.lead_in),
        "has_title": stems.headings.size[titled_section(view)] > 0,
        "like_title": stems.units.unit_mean(np.isin(stems.units.keys, stems.title)),
        "central": _likeness(stems.units, np.ones(len(view))),
        **{kind: view.kind == kind for kind in ("recital", "quote", "citation")},
        **{f"in_{kind}": view.within(kind) >= 0 for kind in ("article", "annex", "final")},
    }
    return FeatureMatrix.of(parts, len(view))


def inverse_frequency(grams: Grams) -> np.ndarray:
    return np.log1p(len(grams.size) / grams.count)


def _likeness(grams: Grams, weight: np.ndarray) -> np.ndarray:
    """The cosine of each unit with the weighted sum of all."""
    idf = inverse_frequency(grams)
    norm = np.sqrt(grams.unit_sum(idf**2)) + 1e-3
    centre = grams.gram_sum(weight / norm) * idf
    return grams.unit_sum(idf * centre) / norm / (np.linalg.norm(centre) + 1e-9)


def _of_best(values: np.ndarray) -> np.ndarray:
    return values / (values.max() + 1e-9)


@dataclass(frozen=True)
class TopicInputs:
    matches: Matches
    associations: Associations
    budget: float  # in words

    @cached_property
    def topic(self) -> np.ndarray:
        """Its keys: one for each stem, and one for them all."""
        stems = list(self.matches.words)
        names = [*stems, " ".join(stems)] if len(stems) > 1 else stems
        return salted(self.matches.view, "topic", np.array(list(map(key_of, names))))

    @cached_property
    def _scale(self) -> Parts:
        known = [self.associations.parts(word) for word in self.topic.tolist()]
        return {
            "budget": np.log1p(self.budget),
            "has_associations": self.associations.parts() > 0,
            "known": np.log1p(max(known, default=0)),
            "topic_words": np.log1p(len(self.matches.words)),
        }

    def units(self) -> FeatureMatrix:
        view = self.matches.view
        parts: Parts = {
            "structure": _structure(view),
            **self._matching(),
            **self._learned(),
            **self._scale,
        }
        return FeatureMatrix.of(parts, len(view))

    def _matching(self) -> Parts:
        found, view = self.matches, self.matches.view
        stems, section = found.stems, titled_section(view)
        in_section, above = found.in_group(section), found.above()
        counts = {
            "unit": found.in_unit,
            "title": found.in_title,
            "above": above,
            "lead_in": found.in_lead_in,
            "paragraph": found.in_group(view.paragraph),
            "section": in_section,
            "context": found.in_unit + found.in_lead_in + above,
        }
        title_precision = found.heading_precision[section]
        title = found.share(found.in_title) * np.sqrt(title_precision)
        bm25 = _of_best(found.with_titles)
        signals = {
            **{name: found.share(own) for name, own in counts.items()},
            "title_fit": title,
            "bm25": found.with_titles,
            "own_bm25": found.bm25(found.in_unit, stems.units.size),
            "section_bm25": found.bm25(in_section, np.bincount(section, stems.units.size)[section]),
            "like_matches": _likeness(stems.units, (bm25 + title) ** _FEEDBACK),
        }
        return {
            **signals,
            **{f"{name}_of_best": _of_best(values) for name, values in signals.items()},
            **{f"best_{name}": signals[name].max() for name in ("title_fit", "context", "bm25")},
            "title_precision": title_precision,
            "topic_density": stems.units.unit_mean(found.is_topic[stems.units.keys]),
            "rivals": np.log1p((bm25**_FEEDBACK).sum()),
            "topic_in_title": found.share(found.is_form[stems.title].sum(axis=0)),
            "bm25_around": self._around(bm25),
            "like_matches_around": self._around(_of_best(signals["like_matches"])),
        }

    def _learned(self) -> Parts:
        parts: dict[str, np.ndarray | FeatureMatrix] = {}
        for sort, grams in cues(self.matches.view).items():
            lift = self.associations.lift(self.topic, grams.keys)
            columns = [lift.mean(axis=0), lift.max(axis=0).clip(0), self.associations.appeal(grams.keys)]
            for name, mean in zip(
                ("lift", "gain", "appeal"), grams.unit_mean(np.transpose(columns)).T, strict=True
            ):
                parts |= {f"{sort}_{name}": mean, f"{sort}_{name}_below_best": mean.max() - mean}
                if sort == "stem":
                    parts[f"{name}_around"] = self._around(mean)
        return parts

    def _around(self, value: np.ndarray) -> FeatureMatrix:
        padded, section = np.pad(value, 3), titled_section(self.matches.view)
        parts = {
            "previous": padded[2:-4],
            "next": padded[4:-2],
            "near": np.convolve(padded, np.ones(7) / 7, "valid"),
            "section": np.bincount(section, value)[section] / np.bincount(section)[section],
        }
        return FeatureMatrix.of(parts, len(value))

    def words(self, merit: np.ndarray) -> FeatureMatrix:
        """A row for each distinct word of the body, given the units' predicted merit."""
        found, view, known = self.matches, self.matches.view, self.associations
        words, stems = cues(view)["word"], found.stems.units
        is_topic, in_title = np.zeros((2, len(words.gram)))
        is_topic[~view.is_stopword] = found.is_topic[stems.keys[stems.gram]]
        in_title[~view.is_stopword] = np.isin(stems.keys, found.stems.title)[stems.gram]
        best, lift = merit.max(), known.lift(self.topic, words.keys)
        merit = merit - best
        # The words of the better units, in budgets: the first few are where a summary would draw from.
        order = np.argsort(-merit, kind="stable")
        ahead = (np.cumsum(view.length[order]) - view.length[order])[np.argsort(order)] / (self.budget + 20)
        weights = {
            **{f"share_{power}": np.exp(power * merit) for power in (0, 2, 4, 8)},
            **{f"share_of_first_{budgets}": np.exp(-ahead / budgets) for budgets in (1, 3, 8)},
            "share_of_matches": _of_best(found.with_titles) ** 2 + 1e-4,
            "share_of_titled": found.share(found.in_title) ** 2 + 1e-4,
        }
        parts: Parts = {
            "count": np.log(words.count),
            "is_stopword": words.mean_of(view.is_stopword),
            "is_topic": words.mean_of(is_topic),
            "best": best,
            "ahead": np.log1p(-words.gram_max(-ahead)),
            "in_title": words.mean_of(in_title),
            "sections": np.log(words.spread(view.section)),
            "best_merit": words.gram_max(merit),
            "mean_merit": words.gram_sum(merit) / words.count,
            **{
                name: np.log(self.budget * words.gram_sum(weight) / (weight @ words.size) + 1e-3)
                for name, weight in weights.items()
            },
            "rarity": known.rarity(words.keys),
            "appeal": known.appeal(words.keys),
            "lift": lift.mean(axis=0),
            "best_lift": lift.max(axis=0),
            "is_act": view.document.info.kind == "act",
            **self._scale,
        }
        return FeatureMatrix.of(parts, len(words))
