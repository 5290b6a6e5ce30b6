"""Fuzz the program parser with atheris: python -m tests.logic.fuzz_program [libFuzzer's options]"""

import sys


def check(text):
    """Any text gives a program that reads back and can be queried, or an error at a place in the text."""
    from rebut.errors import LimitError, ProgramError
    from rebut.logic import Program

    try:
        program = Program.parse(text)
        for rule in program.rules[:2]:
            program.query_all(rule.head, steps=5_000)
            program.query_all(rule.head, semantics="preferred", steps=5_000)
    except ProgramError as error:
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        assert 1 <= error.line <= len(lines) and 1 <= error.column <= len(lines[error.line - 1]) + 1
    except LimitError:
        pass
    else:
        assert Program.parse(str(program)).statements == program.statements


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["rebut.logic"]):
        import rebut.logic  # noqa: F401

    atheris.Setup(sys.argv, lambda data: check(data.decode("utf-8", "surrogateescape")))
    atheris.Fuzz()
