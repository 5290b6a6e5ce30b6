"""Check an answer against a policy: confirmed, defeated or undecided."""
