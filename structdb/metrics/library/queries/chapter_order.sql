-- The number of the unit's chapter, from 1, divided by the number of chapters.
--
-- Without a chapter, its title or part stands in. Consecutive articles in none of these are one chapter,
-- as is any other top-level section (a preamble, an annex, a paper's Methods).
-- Feature 4 in Zmiycharov et al. (2022), section 4.
SELECT unit_id, chapter::float8 / max(chapter) OVER (PARTITION BY document_id) AS value
FROM units
