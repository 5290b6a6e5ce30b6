"""HTML, Word and PDF files, each turned into the same Markdown."""
