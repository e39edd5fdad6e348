"""The eight features and the label of Zmiycharov et al. (2022), section 4."""

FEATURES = (
    "sentence_order",
    "article_order",
    "order_in_article",
    "chapter_order",
    "order_in_chapter",
    "stopword_ratio",
    "tfidf",
    "word_count",
)
LABEL = "rouge1_label"
