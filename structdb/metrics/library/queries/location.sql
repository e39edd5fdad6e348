-- ½ for opening or closing a paragraph, plus ½ if that paragraph opens or closes its section.
--
-- Sections are as in `position_in_section`; a paragraph as a unit has at least ½.
-- After the location method of Edmundson (1969).
SELECT unit_id,
       (position IN (min(position) OVER own_paragraph, max(position) OVER own_paragraph))::int / 2::float8
       + (paragraph IN (min(paragraph) OVER own_section, max(paragraph) OVER own_section))::int / 2::float8
       AS value
FROM units
WINDOW own_paragraph AS (PARTITION BY document_id, paragraph),
       own_section AS (PARTITION BY document_id, section)
