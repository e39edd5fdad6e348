-- The unit's number, from 1, divided by the number of units; the last unit has 1.
--
-- Feature 1 in Zmiycharov et al. (2022), section 4.
SELECT unit_id, position::float8 / count(*) OVER (PARTITION BY document_id) AS value
FROM units
