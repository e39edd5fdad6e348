-- How often the rest of the act cites the unit's provision or one that it is in; 0 outside acts.
--
-- A reference to Article 5 counts for every unit of Article 5. References from other acts do not count, so the value
-- depends on nothing else in the store. The in-degree of a citation network, as in Bommarito and Katz (2010).
SELECT u.unit_id, count(*)::float8 AS value
FROM unit_provisions u
JOIN internal_references r ON r.document_id = u.document_id AND r.target_provision = u.provision
WHERE NOT starts_with(r.provision || '.', r.target_provision || '.')
GROUP BY u.unit_id
