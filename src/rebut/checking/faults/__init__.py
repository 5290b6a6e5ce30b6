"""Formal faults in an answer's steps, proved from the program. Nothing here uses a model."""
