"""Informal fallacies in any text, from a local classifier or an LLM."""

from rebut.fallacies.finding import Fallacy, Kind

__all__ = ["Fallacy", "Kind"]
