"""Summaries of EU legislation (LEGISSUM), from HTML or plain text."""

from structdb.loaders.summaries.html import is_summary_html, read_summary_html
from structdb.loaders.summaries.text import looks_like_summary, read_summary_text

__all__ = ["is_summary_html", "looks_like_summary", "read_summary_html", "read_summary_text"]
