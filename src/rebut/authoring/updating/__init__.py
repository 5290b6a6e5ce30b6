"""Bringing a policy up to date with its source, without losing what a person did to it."""
