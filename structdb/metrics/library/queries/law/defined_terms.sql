-- The number of the act's defined terms that the unit uses, compared by their stems; 0 outside acts.
--
-- The key method of Edmundson (1969), with the act's own definitions as the glossary.
SELECT unit_id, count(*)::float8 AS value
FROM unit_defined_terms
GROUP BY unit_id
