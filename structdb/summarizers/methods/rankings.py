"""Methods that are the ranking by one metric, whose module holds the arithmetic."""

from structdb.summarizers.registry import register_ranking

register_ranking(
    "luhn",
    "luhn",
    "Sentences in which frequent words stand close together.\n\nRanks by the `luhn` metric: Luhn (1958).",
)
register_ranking(
    "textrank",
    "textrank",
    "Sentences that share words with many central ones.\n\nRanks by the `textrank` metric: Mihalcea (2004).",
)
register_ranking(
    "lexrank",
    "lexrank",
    "Sentences that resemble many central ones, rare words counting most.\n\n"
    "Ranks by the `lexrank` metric: Erkan and Radev (2004).",
)
register_ranking(
    "hiporank",
    "hiporank",
    "Central sentences near the start or end of their section.\n\n"
    "Ranks by the `hiporank` metric: Dong, Mircea and Cheung (2021).",
)
