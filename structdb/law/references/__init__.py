"""Cross-references: tokens become marks, marks phrases, and phrases the provisions that they mean."""

from structdb.law.references.citations import cited_work
from structdb.law.references.resolve import CrossReference, cross_references

__all__ = ["CrossReference", "cited_work", "cross_references"]
