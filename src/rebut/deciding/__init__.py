"""From a policy and a case to a verdict, with no model. docs/semantics.md states what each pass means.

ground    names each fact and rule after the entity that it is about
compute   works out numbers, dates and choices, and compares them
presume   takes an exception that the case does not mention not to hold
close     defeats an outcome when every route to it fails
argue     has the DeLP reasoner settle rival rules
weigh     gives the verdict its strength

`Evaluation` runs the middle four on one predicate at a time, and `rule_on` turns the result into a verdict.
"""
