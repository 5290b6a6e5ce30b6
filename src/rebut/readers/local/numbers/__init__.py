"""The figures in a text and what code makes of them: units, limits, rates, counts and spans of time."""
