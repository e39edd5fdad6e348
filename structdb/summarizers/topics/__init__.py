"""Summaries on a topic: finding its words, what human summaries teach of it, and the choice."""
