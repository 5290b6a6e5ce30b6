"""Readers turn a source into a Policy, a case into facts and an answer into claims."""
