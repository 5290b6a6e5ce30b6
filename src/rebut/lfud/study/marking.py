"""Which of a run's replies are right. Task 5's rewrites are marked as `bench` marks them."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from rebut.errors import ModelError
from rebut.lfud import runs
from rebut.lfud.bench import judging
from rebut.lfud.bench import results as bench
from rebut.lfud.items import Item
from rebut.lfud.study.plan import TASK5, Run
from rebut.lfud.study.results import Result
from rebut.lfud.study.summary import Marked
from rebut.lfud.training.examples import Say


def marked(
    run: Run, result: Result, items: Mapping[str, Item], judge: runs.Remote | None, sheet: Path, say: Say
) -> Marked | None:
    """None while a rewrite has no mark. Without a judge, people give the marks in `sheet`."""
    replies = list(zip(run.test, result.replies, strict=True))
    if run.dataset != TASK5:
        return Marked(run, result, [reply.text == question.answer for question, reply in replies])
    asked = [items[question.id] for question in run.test]
    rewrites = [
        bench.Result(
            id=item.id,
            task=item.task,
            kind=item.kind,
            prompt=question.prompt,
            answer=None,
            outcome=bench.screened(reply.text, item.sentence),
            replies=(reply.text,),
        )
        for item, (question, reply) in zip(asked, replies, strict=True)
    ]
    if judge:
        try:
            rewrites = judging.by_model(asked, rewrites, judge, runs.Run([run.name, judge.versions]))
        except ModelError as error:
            say(f"The judge failed on {run.name}: {error}")
            return None
    elif any(each.outcome == "unjudged" for each in rewrites):
        rewrites = judging.by_people(asked, rewrites, sheet)
    if waiting := [each for each in rewrites if each.outcome == "unjudged"]:
        todo = f"the judge failed: {waiting[0].error}" if judge else f"fill in `mended` in {sheet}"
        say(f"{len(waiting)} rewrites have no mark, so their run is not scored; {todo}")
        return None
    return Marked(run, result, [each.outcome == "right" for each in rewrites])
