"""Score a model on the five tasks, beside chance, word counts and the paper's table."""
