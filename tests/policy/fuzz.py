"""Fuzz the parsers: `python -m tests.policy.fuzz CORPUS_FOLDER -max_total_time=60`. Needs atheris."""

import sys
from dataclasses import replace


def check(text):
    """Any text gives a program that can be written and read back, or an error with line and column."""
    from rebut.authoring.cases import parse_cases
    from rebut.errors import ProgramError
    from rebut.policy.case import CaseProgram
    from rebut.policy.policy import Policy

    for parse in (Policy.parse, CaseProgram.parse, parse_cases):
        try:
            found = parse(text)
        except ProgramError as error:
            assert error.line >= 1 and error.column >= 1 and str(error).isprintable()
            continue
        if isinstance(found, Policy):
            assert found.to_text() == text
            edited = replace(found, rules=tuple(replace(r, weight=0.5) for r in reversed(found.rules)))
            assert Policy.parse(edited.to_text()) == edited
            found = replace(found, layout=())
        again = "\n".join(map(str, found)) if isinstance(found, list) else found.to_text()
        assert parse(again) == found


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["rebut"]):
        import rebut.authoring.cases
        import rebut.policy.parser
        import rebut.policy.writer  # noqa: F401
    atheris.Setup(sys.argv, lambda data: check(data.decode("utf-8", "replace")))
    atheris.Fuzz()
