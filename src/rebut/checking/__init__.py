"""From a program and its claims to verdicts, and the Report that holds them."""
