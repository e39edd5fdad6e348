-- The words shared with the reference, divided by the reference's words; 0 if nothing is shared.
--
-- ROUGE-1 (Lin, 2004), with words counted as in `rouge1_f1`.
SELECT unit_id, of_reference AS value
FROM rouge1_f1
