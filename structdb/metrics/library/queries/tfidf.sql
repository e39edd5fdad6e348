-- The sum, over the unit's terms, of the term's frequency divided by the highest frequency.
--
-- Scaled so that the best unit has 1; 0 without terms. Despite the name it has no IDF (see `tf_isf` and
-- `collection_tfidf`). Feature 7 and section 5.1.2 in Zmiycharov et al. (2022).
WITH sums AS (
    SELECT document_id, unit_id, sum(count * frequency)::float8 AS total
    FROM unit_terms
    GROUP BY document_id, unit_id
)
-- Dividing by the highest frequency cancels out in the scaling.
SELECT unit_id, total / max(total) OVER (PARTITION BY document_id) AS value
FROM sums
