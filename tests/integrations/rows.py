"""The rows that each tool is given, as (case, answer, whether it passes). None is a failure of the check."""

from rebut.errors import ModelError
from tests.checking.cases import FormalReader

ROWS = [
    ("member", "borrow", True),
    ("member; fine", "borrow", False),
    ("~fine", "borrow", False),
    ("member", "crash", None),
]


class Reader(FormalReader):
    def read(self, policy, case, answer):
        if answer == "crash":
            raise ModelError("the model failed")
        return super().read(policy, case, answer)
