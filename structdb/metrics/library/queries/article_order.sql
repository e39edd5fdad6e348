-- The number of the unit's article, from 1, divided by the number of articles.
--
-- Outside articles (a preamble, an annex, a scientific paper) the innermost section counts as one.
-- Feature 2 in Zmiycharov et al. (2022), section 4.
SELECT unit_id, article::float8 / max(article) OVER (PARTITION BY document_id) AS value
FROM units
