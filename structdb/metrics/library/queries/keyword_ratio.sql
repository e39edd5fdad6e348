-- The share of the keywords' distinct terms that the unit holds; 0 without terms.
--
-- Terms that no unit holds are not counted. If that leaves none, as in most acts, the ten most frequent
-- terms stand in, the earlier on a tie. Jaoua Kallel et al. (2004).
WITH stand_ins AS (
    SELECT document_id, term_id,
           row_number() OVER (PARTITION BY document_id ORDER BY frequency DESC, term_id) AS place
    FROM terms
    WHERE document_id NOT IN (SELECT document_id FROM terms WHERE in_keywords)
), keywords AS (
    SELECT document_id, term_id FROM terms WHERE in_keywords
    UNION ALL
    SELECT document_id, term_id FROM stand_ins WHERE place <= 10
), wanted AS (
    SELECT term_id, count(*) OVER (PARTITION BY document_id) AS total FROM keywords
)
SELECT unit_id, count(*)::float8 / total AS value
FROM unit_terms JOIN wanted USING (term_id)
GROUP BY unit_id, total
