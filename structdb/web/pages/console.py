"""A read-only SQL console."""

from __future__ import annotations

from flask import Blueprint, Response, current_app, request

from structdb import tables
from structdb.errors import QueryError
from structdb.web.context import render, store, text

pages = Blueprint("console", __name__)

SHOWN_ROWS = 1_000
CSV_ROWS = 100_000
SECONDS = 5
MEGABYTES = 1_000
_EXAMPLES = {
    "The longest documents": "SELECT key, kind, body_words, title\n"
    "FROM document\nORDER BY body_words DESC\nLIMIT 20",
    "Sentence length by kind of section": "SELECT section_kind, count(*) AS sentences, "
    "avg(words) AS mean_words\nFROM sentences\nGROUP BY section_kind\nORDER BY sentences DESC",
    "Stored scores": "SELECT document_key, section_path, metric, value, text\nFROM scores\nLIMIT 20",
}


@pages.get("/sql")
def sql() -> Response:
    if not current_app.config["LOOPBACK"] or not store().sql_is_confined():
        page = render("no_console.html", loopback=current_app.config["LOOPBACK"])
        return Response(page, 403 if text("q") else 200)
    query, as_csv, status = text("q"), text("format") == "csv", 200
    outcome: dict[str, object] = {}
    # A link or an image on another site must not start a query.
    if query and request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin"):
        try:
            rows = CSV_ROWS if as_csv else SHOWN_ROWS
            frame = store().sql(query, limit=rows, timeout=SECONDS, memory=MEGABYTES)
            if as_csv and frame.attrs["truncated"]:
                raise QueryError(f"A download holds at most {CSV_ROWS:,} rows, and this result has more.")
        except QueryError as error:
            outcome, status = {"error": str(error)}, 400
        else:
            if as_csv:
                # Without the mark, Excel reads UTF-8 as a legacy encoding.
                name = {"Content-Disposition": "attachment; filename=query.csv"}
                return Response(f"\ufeff{tables.render(frame, 'csv')}\n", mimetype="text/csv", headers=name)
            outcome = {
                "names": list(frame.columns),
                "rows": tables.rows_of(frame),
                "cut": frame.attrs["truncated"],
            }
    schema = store().schema().groupby(["table", "is_view"], sort=False)
    limits = {"shown_rows": SHOWN_ROWS, "csv_rows": CSV_ROWS, "seconds": SECONDS, "megabytes": MEGABYTES}
    return Response(render("sql.html", schema=schema, examples=_EXAMPLES, **limits, **outcome), status)
