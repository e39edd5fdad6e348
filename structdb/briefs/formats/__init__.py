"""A brief as text, Markdown or HTML. Whatever the document holds stays text."""
