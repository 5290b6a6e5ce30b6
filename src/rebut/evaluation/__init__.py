"""How often Rebut is right on labelled rows, beside what one would use instead."""
