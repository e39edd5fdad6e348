-- The unit's words divided by those of the longest unit; 0 if no unit has words.
--
-- Feature 8 in Zmiycharov et al. (2022), section 4.
SELECT unit_id, words::float8 / NULLIF(max(words) OVER (PARTITION BY document_id), 0) AS value
FROM units
