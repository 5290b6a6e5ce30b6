"""The paper's proofreading: automatic checks, two reviewers, and a third where they disagree."""
