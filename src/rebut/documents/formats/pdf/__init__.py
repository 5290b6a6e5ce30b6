"""A PDF holds letters at positions. These modules find the headings, paragraphs and tables in them."""
