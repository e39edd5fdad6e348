-- Stop words divided by all words; 0 if the unit has no words.
--
-- Feature 6 in Zmiycharov et al. (2022), section 4.
SELECT unit_id, stopwords::float8 / NULLIF(words, 0) AS value
FROM units
