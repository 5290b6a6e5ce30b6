"""Reading the case: its words and records, and the facts that they give."""
