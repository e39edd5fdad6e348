-- (n − i + 1) / n for unit i of the n in its innermost section: 1 for the first, 1/n for the last.
--
-- Text that resumes after a subsection is counted afresh. After Baxendale (1958).
SELECT unit_id, (max(position) OVER own - position + 1)::float8 / count(*) OVER own AS value
FROM units
WINDOW own AS (PARTITION BY document_id, section)
