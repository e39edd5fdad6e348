"""Makes small PDFs. The type is Courier, whose letters are all 0.6 of its size wide."""

import re
import textwrap

_FONTS = {"plain": "Courier", "bold": "Courier-Bold", "italic": "Courier-Oblique"}
WIDTH, HEIGHT = 600, 840
ABSTRACT = "We counted the bees on forty farms, and found that hedges double their number."
FILLER = "The farms lay in one valley, and all of them grew the same crops in that year."


class Paper:
    """A page, written from the top. In a text, ^{1} is a superscript and a newline ends a line."""

    def __init__(self, left=60, right=540, y=80):
        self.commands = []
        self.column(left, right, y)

    def column(self, left, right, y):
        self.left, self.right, self.y = left, right, y
        return self

    def put(self, text, x, y, size=10, font="plain", spacing=0):
        self.commands.append(f"BT {spacing} Tw {x} {HEIGHT - y} Td")
        for at, part in enumerate(re.split(r"\^\{(.*?)\}", text)):
            scale, rise = (0.6, 0.4 * size) if at % 2 else (1, 0)
            self.commands.append(f"/{font} {size * scale} Tf {rise} Ts <{part.encode('cp1252').hex()}> Tj")
        self.commands.append("0 Ts ET")
        return self

    def text(self, text, size=10, font="plain", centred=False, after=10):
        room = int((self.right - self.left) / (0.6 * size))
        lines = [
            line for part in text.split("\n") for line in textwrap.wrap(part, room, break_on_hyphens=False)
        ]
        for line in lines:
            x = (self.left + self.right - 0.6 * size * len(line)) / 2 if centred else self.left
            self.put(line, x, self.y, size, font)
            self.y += 1.2 * size
        self.y += after
        return self

    def heading(self, text, size=10, font="bold", after=10):
        return self.text(text, size, font, centred=True, after=after)

    def rule(self, left, top, right, bottom):
        self.commands.append(f"0.4 w {left} {HEIGHT - top} m {right} {HEIGHT - bottom} l S")
        return self

    def picture(self):
        self.commands.append("q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q")
        return self


def pdf(*pages, trailer=""):
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{font} /Encoding /WinAnsiEncoding >>"
        for name, font in _FONTS.items()
    )
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] /MediaBox [0 0 {WIDTH} {HEIGHT}] >>",
        f"<< /Font << {fonts} >> >>",
    ]
    for page in pages:
        content = "\n".join(page.commands)
        objects.append(f"<< /Type /Page /Parent 2 0 R /Resources 3 0 R /Contents {len(objects) + 2} 0 R >>")
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010d} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode()


def journal_page(number, **column):
    head = Paper(**column).put("3.2.2099", 60, 40).put("EN", 130, 40)
    return head.put("Official Journal of the European Union", 190, 40).put(f"L 12/{number}", 500, 40)


def regulation():
    """Two pages in two columns, as the Official Journal was set until 2014."""
    first = journal_page(1).heading("COMMISSION REGULATION (EU) 2099/7").heading("of 1 February 2099")
    first.heading("on the marking of hives").column(60, 290, 170).text("THE EUROPEAN COMMISSION,")
    first.text("Having regard to the Treaty on the Functioning of the European Union (^{1}),")
    first.text("Whereas:").text("(1) Beekeepers move their hives\nacross borders, and a well-known mark")
    first.column(310, 540, 170).text("helps the authorities to trace them.")
    first.text("(2) The mark should be both a well-\nknown one, and be legible to all bee-\nkeepers.")
    first.text("HAS ADOPTED THIS REGULATION:").heading("Article 1", font="italic").heading("Marks")
    first.text("1. Each hive shall bear a mark of 20 cm^{2}, which is the one set out in")
    first.rule(60, 760, 110, 760).put("(^{1}) OJ C 1, 2.1.2099, p. 1.", 60, 772, 8)
    second = journal_page(2, right=290).text("Annex I to this Regulation.")
    second.text("2. The mark shall show:").text("(a) the keeper; and").text("(b) the year.")
    second.column(310, 540, 80).heading("Article 2", font="italic")
    second.text("This Regulation shall enter into force on 1 March 2099.").column(60, 540, 220)
    second.text(
        "This Regulation shall be binding in its entirety and directly applicable in all Member States."
    )
    second.text("Done at Brussels, 1 February 2099.")
    return [first, second]


def annex():
    page = journal_page(3).heading("ANNEX I", font="italic").heading("Colours")
    page.text("The colour of the mark shall follow the year in which the queen was born.")
    for y in (200, 220, 240, 260):
        page.rule(60, y, 540, y)
    for y, year, colour in ((214, "Year", "Colour"), (234, "2099", "Green"), (254, "2100", "Blue")):
        page.put(year, 70, y).put(colour, 310, y)
    return page.rule(300, 200, 300, 260)


def _paper_page(number):
    return Paper(right=290).put("Journal of Hives 12 (2099)", 60, 40, 8).put(str(number), 300, 810, 8)


def paper():
    """An article of two pages."""
    first = (
        _paper_page(1)
        .column(60, 540, 80)
        .text("Journal of Hives", 22)
        .text("Hedges and the bees of farms", 18, "bold")
    )
    first.text("A. Writer^{1} and B. Writer^{2}").text("https://doi.org/10.9999/hives.12", 8)
    first.text("Abstract", font="bold").text(ABSTRACT, 9).text("Keywords: bees; hedges", 9)
    first.column(60, 290, 300).text("1. Introduction", 12, "bold").text(
        "Bees are in decline.^{1,2} " + FILLER
    )
    first.text("2. Methods", 12, "bold").text("2.1. Farms", font="italic").text(FILLER)
    first.column(310, 540, 300).text(
        "We walked along each of the hedges and\ncounted the bees that we saw on every"
    )
    second = (
        _paper_page(2)
        .text("Figure 1. The valley and the farms that lie in it.")
        .text("flower within 2 m^{2}.")
    )
    second.text("3. Results", 12, "bold").text("Farms with hedges had twice as many bees as the others.")
    second.text("References", 12, "bold").text("1. Writer A. The bees of the valley. Hives 2098; 11: 1-9.")
    return [first, second]
