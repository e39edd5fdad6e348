-- The harmonic mean of `rouge1_precision` and `rouge1_recall`; 0 if nothing is shared.
--
-- ROUGE-1 (Lin, 2004) as an intersection of word ids, after Villa Monte et al. (2018). It counts all
-- lower-cased words, whatever terms the view keeps. A repeat counts as often as both texts have it.
WITH shared AS (
    SELECT unit_id, sum(least(u.count, r.count))::float8 AS hits
    FROM unit_words u JOIN reference_words r USING (word_id)
    GROUP BY unit_id
), lengths AS (
    SELECT document_id, sum(count)::float8 AS reference_length FROM reference_words GROUP BY document_id
), shares AS (
    SELECT document_id, unit_id, hits / words AS of_unit, hits / reference_length AS of_reference
    FROM shared JOIN units USING (unit_id) JOIN lengths USING (document_id)
)
SELECT document_id, unit_id, of_unit, of_reference,
       2 * of_unit * of_reference / (of_unit + of_reference) AS value
FROM shares
