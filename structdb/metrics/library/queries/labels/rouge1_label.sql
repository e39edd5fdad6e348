-- The unit's ROUGE-1 F1 against the reference, divided by the document's highest; 0 if none overlaps.
--
-- The regression's target in Zmiycharov et al. (2022), section 4.
SELECT unit_id, value / max(value) OVER (PARTITION BY document_id) AS value
FROM rouge1_f1
