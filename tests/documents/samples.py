"""One policy, written as Markdown, a help-centre page, a Word file and a PDF."""

import docx
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle, getSampleStyleSheet

REFUNDS = (
    "Customers may have a refund within 30 days of delivery, unless the item was made to order. "
    "Members of the loyalty scheme who live in England have 60 days."
)
STEM = "There is no refund for:"
ITEMS = ["gift cards;", "opened software."]
PRICES = [["Parcel weight", "Price"], ["Up to 2 kg", "£3"], ["Over 2 kg", "£7"]]

MARKDOWN = f"""\
# Refunds

{REFUNDS}

{STEM}

- {ITEMS[0]}

- {ITEMS[1]}

# Postage

| Parcel weight | Price |
| --- | --- |
| Up to 2 kg | £3 |
| Over 2 kg | £7 |
"""

HTML = f"""\
<!DOCTYPE html><html><head><title>Help</title><style>p {{ color: red }}</style></head><body>
<header><a href="/">Shop</a> Free delivery this week!</header>
<nav><a href="/help">Help</a></nav><div id="cookie-banner">We may store cookies.</div>
<ul><li><a href="/">Home</a><li><a href="/returns">Returns</a></ul>
<h1>Refunds</h1><p>{REFUNDS.replace("30 days", "<b>30&nbsp;days</b>")}<p>{STEM}
<ul><li>{ITEMS[0]}<li><p>{ITEMS[1]}</p></ul><script>track("Refunds are free.")</script>
<h1>Postage</h1>
<table><tr><th>Parcel weight<th>Price<tr><td>Up to 2 kg<td>&pound;3<tr><td>Over 2 kg<td>£7</table>
<footer>All rights reserved.</footer></body></html>
"""


def save_word(path):
    file = docx.Document()
    file.sections[0].header.paragraphs[0].text = "Staff may not share this page."
    file.add_heading("Refunds")
    for text, style in [(REFUNDS, None), (STEM, None), *((item, "List Bullet") for item in ITEMS)]:
        file.add_paragraph(text, style)
    file.add_heading("Postage")
    for row, texts in zip(file.add_table(3, 2).rows, PRICES, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    file.save(path)


def save_pdf(path, *, ruled=True, **options):
    def margins(canvas, document):
        canvas.drawString(72, 800, "Staff may not share this page.")
        canvas.drawString(280, 40, f"Returns policy, sheet {document.page}")

    title, body = getSampleStyleSheet()["Heading1"], ParagraphStyle("body", spaceAfter=6, bulletIndent=10)
    story = [platypus.Paragraph("Refunds", title), platypus.Paragraph(REFUNDS, body)]
    story += [platypus.Paragraph(STEM, body), *(platypus.Paragraph(item, body, "•") for item in ITEMS)]
    story += [platypus.PageBreak(), platypus.Paragraph("Postage", title)]
    story += [platypus.Table(PRICES, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")] if ruled else [])]
    platypus.SimpleDocTemplate(str(path), **options).build(story, margins, margins)


SAVERS = {
    "md": lambda path: path.write_text(MARKDOWN, "utf-8"),
    "html": lambda path: path.write_text(HTML, "utf-8"),
    "docx": save_word,
    "pdf": save_pdf,
}
