-- (n − i + 1) / n for unit i of the n in its paragraph: 1 for the first, 1/n for the last.
--
-- Always 1 when the units are paragraphs. After Baxendale (1958), who found that the topic sentence
-- usually comes first.
SELECT unit_id, (max(position) OVER own - position + 1)::float8 / count(*) OVER own AS value
FROM units
WINDOW own AS (PARTITION BY document_id, paragraph)
