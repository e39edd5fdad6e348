-- The share of the title's distinct terms that the unit holds; 0 without a title.
--
-- Terms that no unit holds are not counted. The title method of Edmundson (1969).
WITH wanted AS (
    SELECT term_id, count(*) OVER (PARTITION BY document_id) AS total
    FROM terms
    WHERE in_title
)
SELECT unit_id, count(*)::float8 / total AS value
FROM unit_terms JOIN wanted USING (term_id)
GROUP BY unit_id, total
