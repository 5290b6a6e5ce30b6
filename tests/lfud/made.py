"""Small sets, and models that play their parts, for the tests."""

import csv
import json
import re

from typer.testing import CliRunner

from rebut.cli import application
from rebut.lfud.kinds import TWELVE, name_of

PROPOSITIONS = ["Ann keeps bees.", "No trams run here.", "Some owls hunt by day.", "The pier is old."]
TRAITS = {"quantity": "singular", "polarity": "affirmative", "has_pronoun": False, "human_subject": True}


def lfud(*words, stdin=None):
    return CliRunner().invoke(application(), ["lfud", *map(str, words)], input=stdin)


def as_json(*words, code=0, stdin=None):
    done = lfud(*words, "--json", stdin=stdin)
    assert done.exit_code == code, done.stderr
    return json.loads(done.stdout)


def refusal(*words):
    done = lfud(*words)
    assert (done.exit_code, done.stdout) == (2, ""), done.stderr
    return done.stderr


def published_rows(propositions=PROPOSITIONS[:2], kinds=TWELVE[:4]):
    """Rows in the layout of LFUD.csv. Only the right option holds "mark" and its kind's number."""
    rows = []
    for proposition in propositions:
        sentences = [f"{proposition} So mark{number} holds." for number in range(len(kinds))]
        for number, (kind, sentence) in enumerate(zip(kinds, sentences, strict=True)):
            halves = {"options": ["It is plain.", f"It is mark{number}."], "answer": 1}
            rows.append(
                {
                    "index": len(rows),
                    "proposition": proposition,
                    "sentence": sentence,
                    "fallacy_type": name_of(kind),
                    "task1": {"question": f"Statement: {sentence}\nAny fallacy?", "label": True},
                    "task2": {"question": f"Find type {number}.", "options": sentences, "answer": number},
                    "task3": {"question": f"Premise: {proposition}\nEnd type {number}.", **halves},
                    "task4": {"question": f"Conclusion: {proposition}\nStart type {number}.", **halves},
                    "task5": {"question": f"Original: {sentence}\nMend it."},
                }
            )
    return rows


def save_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def save_bigbench(path, valid=4, fallacies=2):
    rows = [
        {"text": f"All {n} wugs are feps. So some feps are wugs.", "label": "negative"} for n in range(valid)
    ]
    rows += [
        {"text": f"All {n} wugs are feps. So all feps are wugs.", "label": "positive"}
        for n in range(fallacies)
    ]
    return save_csv(path, rows + rows)


def prompt_in(request):
    return request["messages"][-1]["content"]


def expert(request):
    """Always right on `published_rows` and `save_bigbench`, in any order of the options."""
    prompt = prompt_in(request)
    if prompt.startswith("Original"):
        return "Nothing follows from that."
    wanted = (
        f"mark{found[1]}"
        if (found := re.search(r"type (\d+)", prompt))
        else "No,"
        if "wugs" in prompt
        else "Yes,"
    )
    return re.search(rf"(?m)^([A-D])\) .*{wanted}", prompt)[1]


def author(request):
    """Fills in each of `build`'s forms."""
    form, shown = request["response_format"]["json_schema"]["name"], request["messages"][1]["content"]
    lines = [json.loads(line) for line in shown.splitlines() if line.startswith("{")]
    if form == "Described":
        return {"traits": [TRAITS] * len(lines)}
    if form == "Generated":
        texts = [f"Town {lines[0]['round']} has {n} mills." for n in range(lines[0]["count"])]
        return {
            "propositions": [{"text": text, "traits": TRAITS | {"polarity": "negative"}} for text in texts]
        }
    if form == "Extracted":
        quote = lines[0]["passage"].splitlines()[-1]
        return {"propositions": [{"text": quote, "quote": quote, "traits": TRAITS}]}
    proposition, kind = (
        lines[-1]["proposition"],
        [name_of(k) in shown.splitlines()[1] for k in TWELVE].index(True),
    )
    return {
        "fallacy": f"{proposition} So wrong {kind} follows.",
        "premise": f"{proposition} Flimsy {kind}.",
        "conclusion": f"Wrong {kind} follows.",
        "other_premise": f"{proposition} Solid {kind}.",
        "other_conclusion": f"Little {kind} follows.",
        "valid": f"{proposition} So right {kind} follows.",
    }


def build(server, folder, *words, propositions=PROPOSITIONS[:1], name="set.jsonl"):
    server.script(author)
    (listing := folder / "propositions.txt").write_text("\n".join(propositions))
    as_json("build", "--llm", "writer", "--propositions", listing, "-o", folder / name, *words)
    return folder / name


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def save_lines(path, rows):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return path
