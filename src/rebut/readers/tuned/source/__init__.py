"""Reading the source: its draft rules, and the passages near a claim."""
