"""CPU time to load, save, lint and compare policy files of growing size.

python benchmarks/policy_files.py [RULES ...]
"""

import sys
import time
from dataclasses import replace

from rebut.authoring.diff import diff
from rebut.authoring.generation import generate
from rebut.authoring.lint import lint
from rebut.policy.policy import Policy

SECTION = """
outcome granted_N: "Benefit N is granted."
  @modality required
number days_N: "The claim for benefit N is made ___ after the event."
  @unit days
condition member_N: "The claimant belongs to scheme N."
condition barred_N: "The claimant is barred from scheme N."
condition excused_N: "The bar on scheme N was excused."
switch lifted_N: "The bar on scheme N is switched off."

early_N: granted_N -< days_N <= 30 days.
  @quote "Benefit N is granted if it is claimed within 30 days."
late_N: granted_N -< member_N, days_N <= 60 days.
bar_N: ~granted_N -< barred_N, not lifted_N.
  @relation exception
excuse_N: lifted_N -< excused_N.
"""


def timed(work, *arguments):
    start = time.process_time()
    result = work(*arguments)
    return result, time.process_time() - start


def main(sizes):
    print(
        "| Rules | Load | Save | Lint | Generate | Diff of one edit |\n| --- | --- | --- | --- | --- | --- |"
    )
    for size in sizes:
        text = "".join(SECTION.replace("N", str(number)) for number in range(size // 4))
        policy, load = timed(Policy.parse, text)
        _, save = timed(replace(policy, layout=()).to_text)
        findings, linting = timed(lint, policy)
        cases, generating = timed(generate, policy)
        found, diffing = timed(diff, policy, Policy.parse(text.replace("30 days.", "29 days.", 1)))
        assert not findings and len(cases) > size and found.differences
        print(
            f"| {size:,} | "
            + " | ".join(f"{x:.3f} s" for x in (load, save, linting, generating, diffing))
            + " |"
        )


if __name__ == "__main__":
    main([int(each) for each in sys.argv[1:]] or [20, 200, 2000])
