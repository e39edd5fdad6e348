-- The unit's number in its article, from 1, divided by the article's units.
--
-- Articles are as in `article_order`. Feature 3 in Zmiycharov et al. (2022), section 4.
SELECT unit_id, (position - min(position) OVER own + 1)::float8 / count(*) OVER own AS value
FROM units
WINDOW own AS (PARTITION BY document_id, article)
