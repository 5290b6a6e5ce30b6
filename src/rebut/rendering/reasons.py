"""Why a verdict is undecided, in the words that every view uses."""

from rebut.checking.report import Reason

REASONS = {
    Reason.MISSING_FACT: "a fact is missing",
    Reason.CONFLICT: "the rules conflict",
    Reason.UNCLEAR: "the reading is unsure",
    Reason.NOT_COVERED: "the source does not settle it",
    Reason.NO_CLAIMS: "the answer claims nothing",
    Reason.ABSTAINED: "the answer says that it does not know",
    Reason.INCOMPLETE: "the answer leaves out a duty",
}
