"""Reading the answer: its parts, what each claims, and the passages that argue about it."""
