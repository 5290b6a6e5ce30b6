"""Logical fallacy understanding (Li et al. 2024): build a set, review it, score a model, train one."""
