"""Formex, the Publications Office's XML for acts, consolidations and case law."""
