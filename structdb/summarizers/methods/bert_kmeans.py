"""Miller (2019), "Leveraging BERT for extractive text summarization on lectures"."""

import numpy as np

from structdb import ragged
from structdb.metrics.document_view import DocumentView
from structdb.metrics.embeddings import unit_embeddings
from structdb.summarizers.registry import Settings, method, seeded
from structdb.summarizers.selection import Selection
from structdb.workers import one_thread


def _cluster(vectors: np.ndarray, count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each vector's cluster, numbered from the largest, and its distance from the centre."""
    from sklearn.cluster import KMeans

    count = min(count, len(np.unique(vectors, axis=0)))
    with one_thread():
        means = KMeans(count, n_init=1, random_state=seed).fit(vectors)
    distance = np.linalg.norm(vectors - means.cluster_centers_[means.labels_], axis=1)
    cluster, _ = ragged.first_seen(means.labels_)
    # Both members of a pair are equally far from its centre, but for an encoder's rounding.
    return np.argsort(np.argsort(-np.bincount(cluster), kind="stable"))[cluster], distance.round(4)


@method("bert-kmeans", embedding=True, is_random=True)
def bert_kmeans(view: DocumentView, selection: Selection, settings: Settings) -> None:
    """Clusters the sentences' embeddings by k-means, and takes the sentence nearest each centre.

    k is the number of sentences of average length that the budget holds. Larger clusters go first; if room is
    left, the second nearest follow. Miller (2019), as in Zmiycharov et al. (2022), section 5.1.3.
    """
    units = np.flatnonzero(selection.eligible)
    if not len(units):
        return
    count = max(1, round(selection.limit / selection.cost[units].mean()))
    seed = int(seeded(view, settings.seed).integers(2**32))
    cluster, distance = _cluster(unit_embeddings(view)[units].astype(float), count, seed)
    sizes = np.bincount(cluster)
    rank = np.empty(len(units), int)
    rank[np.lexsort((distance, cluster))] = ragged.spans(np.zeros_like(sizes), sizes)
    scores = np.zeros(len(view))
    scores[units] = 1 / (1 + rank + cluster / len(sizes))
    selection.take(scores)
    if settings.explain:
        for unit, i in zip(selection.chosen, np.searchsorted(units, selection.chosen), strict=True):
            selection.reasons[unit] = (
                f"cluster {cluster[i] + 1} (size {sizes[cluster[i]]}), place {rank[i] + 1} from its centre"
            )
