from structdb.document import Paragraph
from structdb.loaders import Source, read
from structdb.text.normalize import normalize


def load(content, filename="sample", language=None):
    data = content.encode() if isinstance(content, str) else content
    (document,) = read(Source(filename, filename, data), language)
    return document


def prose(tree):
    return [normalize(node.text) for node in tree.walk() if isinstance(node, Paragraph)]


def outline(nodes):
    """Sections as (kind, title, children), paragraphs as their text."""
    return [
        normalize(node.text)
        if isinstance(node, Paragraph)
        else (node.kind, node.title, outline(node.children))
        for node in nodes
    ]


def article(body="<p>Text.</p>", meta="", after="", doi="10.5555/t.1"):
    return (
        '<article xml:lang="en" xmlns:mml="http://www.w3.org/1998/Math/MathML"><front><article-meta>'
        f'<article-id pub-id-type="doi">{doi}</article-id>'
        f"<title-group><article-title>A title</article-title></title-group>{meta}"
        f"</article-meta></front><body>{body}</body>{after}</article>"
    )
