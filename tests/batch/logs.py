"""A log of answers about laptops, and a reader that needs no model."""

import os
import signal
import time

from rebut.errors import ModelError
from tests.checking.cases import FormalReader

CASES = {"member; ~fine": "confirmed", "member; fine; ~staff": "defeated", "~fine": "undecided"}


def log(count):
    """Rows that all differ, if only in their spaces."""
    cases = list(CASES)
    return [{"id": f"r{n}", "case": cases[n % 3] + " " * n, "answer": "borrow"} for n in range(count)]


class WatchedReader(FormalReader):
    """Notes in a file which process compiles or reads. It can be slow, fail, or kill its process."""

    def __init__(self, diary, *, pause=0.0, fails=None, dies_after=None):
        super().__init__()
        self.diary, self.pause, self.fails, self.dies_after = diary, pause, fails, dies_after

    def noted(self, step):
        lines = self.diary.read_text().splitlines() if self.diary.exists() else []
        return [int(line.split()[1]) for line in lines if line.startswith(step)]

    def _note(self, step):
        with self.diary.open("a") as file:
            file.write(f"{step} {os.getpid()}\n")

    def compile(self, documents):
        self._note("compile")
        return super().compile(documents)

    def read(self, policy, case, answer):
        if self.dies_after == len(self.noted("read")):
            os.kill(os.getpid(), signal.SIGKILL)
        if self.fails == case.text:
            raise ModelError("the reply is garbled")
        self._note("read")
        time.sleep(self.pause)
        return super().read(policy, case, answer)
