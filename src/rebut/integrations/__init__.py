"""Rebut in the tools where teams already evaluate. In none does an error pass, nor `undecided` unasked."""
