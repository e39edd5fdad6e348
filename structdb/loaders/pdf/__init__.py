"""PDFs: `extraction` gives each page's lines, `margins` and `layout` make paragraphs of them, and
`act` or `article` reads those."""
