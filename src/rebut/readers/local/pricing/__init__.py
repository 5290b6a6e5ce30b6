"""Sums that a source sets and an answer claims: from prices, extras, discounts and caps to one total."""
