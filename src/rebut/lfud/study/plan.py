"""From a config to its runs, each with the examples that it trains on and the questions that it answers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TypeVar

from rebut.errors import InputError
from rebut.lfud.items import Item, prompt_of
from rebut.lfud.kinds import Kind, name_of
from rebut.lfud.loading import load
from rebut.lfud.splits import split, unit_of
from rebut.lfud.study.additions import chat_examples, logic_examples
from rebut.lfud.study.config import Config, Transfer
from rebut.lfud.study.downstream import TITLES, Question, parts
from rebut.lfud.training.examples import CHOICE_TASKS, Example, Say, digest, example_of, shuffled, teachable
from rebut.lfud.training.settings import Settings

ORIGIN, LOGIC, LFUD = "Origin", "Origin+LOGIC", "Origin+LFUD"
UNTRAINED, TRAINED, TASK5 = "Original", "Fine-tuned", "task5"
_CHAT_POOL = 20  # times the rows needed: a chat log can have a million
E = TypeVar("E", bound=Example)
#: Given a model, some examples and words for them, those that fit its window.
Fitting = Callable[[str, Sequence[Example], str], Sequence[Example]]


@dataclass(frozen=True)
class Run:
    model: str
    dataset: str
    arm: str
    seed: int
    settings: Settings
    examples: Sequence[Example]  #: none for a model that is scored as it is
    test: Sequence[Question]

    @cached_property
    def name(self) -> str:
        """It changes with anything that could change the result, and with nothing else."""
        training = [self.seed, self.settings.essentials(), self.examples] if self.examples else []
        words = "".join(each if each.isalnum() else "-" for each in self.arm.lower()).strip("-")
        return f"{self.dataset}-{words}-{self.seed}-{digest([self.model, training, self.test])}"


def share_arm(percent: int) -> str:
    return f"{percent}% of LFUD"


def without_arm(left_out: int | Kind) -> str:
    return f"without {name_of(left_out) if isinstance(left_out, Kind) else f'task {left_out}'}"


class Planner:
    """It reads every file at once, so that a bad one is found before any training."""

    def __init__(self, config: Config, root: Path, say: Say) -> None:
        self.config, self.say, lfud = config, say, config.lfud
        found = load(root / lfud.data, negatives=[root / each for each in lfud.negatives])
        if found.broken:
            say(f"Left out {len(found.broken)} broken LFUD questions, which `rebut lfud bench` lists")
        train, test = split(found.items, by=lfud.split_by, seed=lfud.split_seed)
        self.items = {item.id: item for item in (*teachable(train, CHOICE_TASKS, say), *test)}
        tested = {item.id for item in test}
        self._lfud = [example_of(item) for item in self.items.values() if item.id not in tested]
        self._task5 = shuffled((_rewrite_question(item) for item in test if item.task == 5), 0)
        self._logic = logic_examples(
            (root / each for each in (config.logic.data if config.logic else ())), say
        )
        self._downstream = {name: parts(name, chosen, root) for name, chosen in config.datasets.items()}
        for name, each in self._downstream.items():
            if each.overlap:
                say(f"Left out {each.overlap} {TITLES[name]} training rows whose passage is in the test")
        self._chat: list[Example] = []
        if transfer := config.transfer:
            most = _CHAT_POOL * transfer.per_task * len(CHOICE_TASKS)
            self._chat = list(islice(chat_examples(root / transfer.chat), most))

    def runs(self, fitting: Fitting) -> list[Run]:
        """The main experiment first, and a whole seed of it before the next."""
        runs = [run for model in self.config.models for run in self._model_runs(model, fitting)]
        return sorted(runs, key=lambda run: run.arm not in (ORIGIN, LOGIC, LFUD))

    def _model_runs(self, model: str, fitting: Fitting) -> Iterator[Run]:
        def fit(examples: Sequence[E], what: str) -> list[E]:
            ids = {each.id for each in fitting(model, examples, what)}
            if not ids:
                raise InputError(f"there are no {what} that fit the window of {model}")
            return [each for each in examples if each.id in ids]

        config, lfud = self.config, fit(self._lfud, "LFUD examples")
        if config.datasets:
            logic = fit(self._logic, "LOGIC examples")
            wanted = min(len(lfud), config.lfud.limit or len(lfud))
            if (size := min(wanted, len(logic))) < wanted:
                self.say(f"LOGIC has only {size} examples, so the LFUD arm adds as many, not {wanted}")
            added = {
                seed: self._arms(model, shuffled(lfud, seed)[:size], shuffled(logic, seed)[:size])
                for seed in config.seeds
            }
            for name, chosen in config.datasets.items():
                origin = fit(self._downstream[name].train, f"{TITLES[name]} training rows")
                test = fit(self._downstream[name].test, f"{TITLES[name]} test rows")[: chosen.test_limit]
                for seed, arms in added.items():
                    for arm, more in arms.items():
                        examples = [*origin[: chosen.train_limit], *more]
                        yield Run(model, name, arm, seed, config.training, examples, test)
        if (transfer := config.transfer) and model in (transfer.models or config.models):
            test = fit(self._task5, "task 5 test questions")[: transfer.test_limit]
            chat = fit(self._chat, "chat rows")
            yield Run(model, TASK5, UNTRAINED, 0, config.training, (), test)
            for seed in config.seeds:
                examples = self._mixed(transfer, shuffled(lfud, seed), shuffled(chat, seed))
                yield Run(model, TASK5, TRAINED, seed, config.training, examples, test)

    def _arms(self, model: str, lfud: list[Example], logic: list[Example]) -> dict[str, list[Example]]:
        arms, ablations = {ORIGIN: [], LOGIC: logic, LFUD: lfud}, self.config.ablations
        if model not in (ablations.models or self.config.models):
            return arms
        for percent in sorted(ablations.percents):
            arms[share_arm(percent)] = lfud[: max(1, round(len(lfud) * percent / 100))]
        left_outs: list[int | Kind] = [*ablations.without_tasks, *ablations.without_types]
        for left_out in left_outs:
            arm = without_arm(left_out)
            items = (self.items[each.id] for each in lfud)
            arms[arm] = [example_of(item) for item in items if left_out not in (item.task, item.kind)]
            if len(arms[arm]) == len(lfud):
                self.say(f"warning: for some seed, `{arm}` leaves out none of the {len(lfud)} LFUD examples")
        return arms

    def _mixed(self, transfer: Transfer, lfud: list[Example], chat: list[Example]) -> list[Example]:
        by_task = [[each for each in lfud if self.items[each.id].task == task] for task in CHOICE_TASKS]
        chosen = [each for examples in by_task for each in examples[: transfer.per_task]]
        if len(chat) < len(chosen):
            raise InputError(
                f"{transfer.chat} has {len(chat)} usable conversations, and transfer needs {len(chosen)}: "
                "add some, or lower `transfer.per_task`"
            )
        return [*chosen, *chat[: len(chosen)]]


def _rewrite_question(item: Item) -> Question:
    """In place of an answer it has the sentence, so that the window has room for a rewrite as long."""
    return Question(item.id, prompt_of(item), item.sentence, digest(unit_of(item)), "")
