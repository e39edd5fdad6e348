-- The unit's number in its chapter, from 1, divided by the chapter's units.
--
-- Chapters are as in `chapter_order`. Feature 5 in Zmiycharov et al. (2022), section 4.
SELECT unit_id, (position - min(position) OVER own + 1)::float8 / count(*) OVER own AS value
FROM units
WINDOW own AS (PARTITION BY document_id, chapter)
