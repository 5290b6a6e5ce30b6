"""Keeping a policy file: lint, test and diff. No model is involved."""
