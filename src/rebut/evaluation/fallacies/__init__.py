"""`rebut eval` for the fallacy finder, whose rows are texts and not checks."""
