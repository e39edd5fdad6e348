-- The sum, over the unit's terms with repeats, of the term's share of the document × ln(N / n); 0 without terms.
--
-- N counts the documents with terms in the same collection and language, and n those that hold the term.
-- It needs a store, and is computed only if named. TF-IDF: Salton and Buckley (1988).
WITH held AS (
    SELECT collection, language, document_id, term_id, term,
           frequency::float8 / sum(frequency) OVER (PARTITION BY document_id) AS share
    FROM terms JOIN document ON document.id = document_id
), sizes AS (
    SELECT collection, language, count(DISTINCT document_id)::float8 AS documents
    FROM held GROUP BY collection, language
), weights AS (
    SELECT term_id, share * ln(documents / count(*) OVER (PARTITION BY collection, language, term)) AS weight
    FROM held JOIN sizes USING (collection, language)
)
-- A sum of whole numbers is the same in any order.
SELECT unit_id, sum(count * floor(weight * 1e12)::bigint)::float8 / 1e12 AS value
FROM unit_terms JOIN weights USING (term_id)
GROUP BY unit_id
