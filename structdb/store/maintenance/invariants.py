"""What must hold in a store beside its references. Each query returns the ids of rows at fault."""

from structdb.document import REFERENCE_KINDS

Rule = tuple[str, str, str]  # a table, what is wrong with the rows found, and the query


def _misnumbered(table: str, owner: str, where: str = "TRUE") -> str:
    return f"""SELECT {owner} FROM {table} WHERE {where} GROUP BY {owner}
        HAVING min(position) <> 0 OR max(position) <> count(*) - 1 OR count(DISTINCT position) <> count(*)
            OR min(id - position) <> max(id - position)"""


def _astray(table: str, column: str, target: str, test: str = "TRUE") -> Rule:
    return (
        table,
        f"{column} is out of place in its document",
        f"""SELECT a.id FROM {table} a WHERE a.document_id {{span}} AND a.{column} IS NOT NULL
            AND NOT EXISTS (SELECT 1 FROM {target} b WHERE b.document_id {{span}} AND b.id = a.{column}
                            AND b.document_id = a.document_id AND {test})""",
    )


def _repeated(table: str, columns: str, where: str = "TRUE") -> Rule:
    return (
        table,
        f"the same {columns} as another row",
        f"SELECT max(id) FROM {table} WHERE {where} GROUP BY {columns} HAVING count(*) > 1",
    )


# {span} bounds the documents' ids.
OF_DOCUMENTS: list[Rule] = [
    *(
        (
            "document",
            f"its {table}s are not numbered consecutively",
            _misnumbered(table, "document_id", "document_id {span}"),
        )
        for table in ("section", "paragraph", "sentence", "keyword")
    ),
    (
        "document",
        "its counts differ from its sentences",
        """SELECT d.id FROM document d LEFT JOIN (
               SELECT document_id, min(id) AS first_id, count(*) AS sentences, sum(tokens) AS tokens,
                      sum(CASE WHEN is_body THEN words ELSE 0 END) AS words
               FROM sentence WHERE document_id {span} GROUP BY document_id) s ON s.document_id = d.id
           WHERE d.id {span} AND (d.sentences <> coalesce(s.sentences, 0) OR d.first_sentence_id <> s.first_id
               OR d.tokens <> coalesce(s.tokens, 0) OR d.body_words <> coalesce(s.words, 0))""",
    ),
    (
        "document",
        "no sections",
        """SELECT id FROM document WHERE id {span}
           EXCEPT SELECT document_id FROM section WHERE document_id {span}""",
    ),
    (
        "document",
        "no row in origin",
        """SELECT id FROM document WHERE id {span}
           EXCEPT SELECT document_id FROM origin WHERE document_id {span}""",
    ),
    _astray("section", "parent_id", "section", "b.position < a.position"),
    _astray("paragraph", "section_id", "section"),
    _astray("paragraph", "lead_in_id", "paragraph", "b.position < a.position"),
    _astray("sentence", "paragraph_id", "paragraph"),
    _astray("keyword", "sentence_id", "sentence"),
    (
        "sentence",
        "a keyword without its row in keyword",
        """SELECT s.id FROM sentence s JOIN paragraph p ON p.id = s.paragraph_id
           WHERE s.document_id {span} AND p.document_id {span} AND p.kind = 'keyword'
           EXCEPT SELECT sentence_id FROM keyword WHERE document_id {span}""",
    ),
    _repeated("score_set", "metric_id, document_id, reference_id, run_id", "document_id {span}"),
]

OF_THE_STORE: list[Rule] = [
    _repeated("journal", "name, issn"),
    _repeated("edition", "journal_id, volume, issue, published_on"),
    _repeated("document", "collection, key, language"),
    _repeated("origin", "document_id"),
    _repeated("derivation", "name"),
    _repeated("token", "text, language"),
    _repeated("stem", "text, language"),
    _repeated("simple_token", "token_id"),
    _repeated("metric", "name, view"),
    _repeated("run_method", "run_id, method"),
    _repeated("run_item", "run_id, item"),
    _repeated("run_score", "run_id, method, item, measure"),
    _repeated("run_measure", "run_id, method, item, measure"),
    ("token", "its pieces are not numbered consecutively", _misnumbered("composed_token", "token_id")),
    ("section", "its links are not numbered consecutively", _misnumbered("summary_source", "section_id")),
    (
        "section",
        "a summary of its own document without its row in summary_source",
        f"""SELECT c.id FROM section c JOIN document d ON d.id = c.document_id
            WHERE d.kind <> 'summary' AND c.kind IN {REFERENCE_KINDS}
            EXCEPT SELECT section_id FROM summary_source""",
    ),
    ("stem", "no token has it", "SELECT id FROM stem EXCEPT SELECT stem_id FROM simple_token"),
    (
        "run",
        "finished, but a method lacks scores for an item",
        """SELECT DISTINCT r.id FROM run r JOIN run_method m ON m.run_id = r.id
           LEFT JOIN (SELECT run_id, count(*) AS n FROM run_item GROUP BY 1) i ON i.run_id = r.id
           LEFT JOIN (SELECT run_id, method, measure, count(*) AS n FROM run_score GROUP BY 1, 2, 3
               UNION ALL SELECT run_id, method, measure, count(*) FROM run_measure GROUP BY 1, 2, 3) s
               ON s.run_id = r.id AND s.method = m.method
           WHERE r.status = 'complete' AND coalesce(s.n, -1) <> coalesce(i.n, 0)""",
    ),
]
