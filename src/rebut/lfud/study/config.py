"""A study's config file."""

from __future__ import annotations

import tomllib
from pathlib import Path
from typing import Annotated, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)

from rebut.errors import InputError
from rebut.evaluation.datasets.files import Text, text_of
from rebut.lfud.kinds import TWELVE, Kind, kind_named
from rebut.lfud.splits import By
from rebut.lfud.training.settings import Settings
from rebut.lfud.training.stored import problem_of

T = TypeVar("T")
Dataset = Literal["folio", "taxinli", "logiqa2", "reclor"]


def _distinct(values: list[T]) -> list[T]:
    if len(set(values)) < len(values):
        raise ValueError("a value is there twice")
    return values


def _kinds(names: object) -> object:
    if names == "all":
        return list(TWELVE)
    return [kind_named(str(name)) for name in names] if isinstance(names, list) else names


Distinct = Annotated[list[T], AfterValidator(_distinct)]
Count = Annotated[int, Field(ge=1)]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)


class Lfud(_Table):
    data: Text = Field(description="The published file, or a built set.")
    negatives: list[Text] = Field(default=[], description="BIG-bench's files, for task 1's valid sentences.")
    split_by: By = "proposition"
    split_seed: int = 0
    limit: Count | None = Field(default=None, description="Examples that the LFUD and LOGIC arms each add.")


class Logic(_Table):
    data: list[Text] = Field(min_length=1)


class Downstream(_Table):
    train: Text
    test: Text | None = Field(
        default=None, description="Without it, a fifth of train's passages are held out."
    )
    train_limit: Count | None = None
    test_limit: Count | None = None


class Ablations(_Table):
    models: Distinct[Text] | None = Field(
        default=None, description="Some of the study's models; by default all."
    )
    percents: Distinct[Annotated[int, Field(ge=1, le=99)]] = []
    without_tasks: Distinct[Annotated[int, Field(ge=1, le=4)]] = []
    without_types: Annotated[
        Distinct[Kind], BeforeValidator(_kinds, json_schema_input_type=Literal["all"] | list[str])
    ] = []


class Transfer(_Table):
    chat: Text = Field(description="General conversations, as JSON Lines or Parquet.")
    models: Distinct[Text] | None = Field(
        default=None, description="Some of the study's models; by default all."
    )
    per_task: Count = Field(default=60, description="Examples from each task; as many chat rows join them.")
    test_limit: Count = 50
    judge: Text | None = Field(
        default=None, description="The LLM that marks the rewrites; without it, people do."
    )


class Config(_Table):
    format: Literal["rebut-study-config/1"]
    models: Distinct[Text] = Field(min_length=1)
    seeds: Distinct[Annotated[int, Field(ge=0, lt=2**32)]] = Field(default=[0, 1, 2], min_length=1)
    keep_weights: bool = Field(default=False, description="Keep each run's weights once it has been scored.")
    training: Settings = Settings()
    lfud: Lfud
    logic: Logic | None = None
    datasets: dict[Dataset, Downstream] = {}
    ablations: Ablations = Ablations()
    transfer: Transfer | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if not self.datasets and not self.transfer:
            raise ValueError("there is nothing to run: add a table such as [datasets.folio], or [transfer]")
        if self.datasets and not self.logic:
            raise ValueError("`logic` is missing, and the Origin+LOGIC arm needs it")
        if not self.datasets and self.ablations != Ablations():
            raise ValueError("`ablations` needs a table such as [datasets.folio]")
        for name, table in (("ablations", self.ablations), ("transfer", self.transfer)):
            if table and (strays := set(table.models or ()) - set(self.models)):
                raise ValueError(f"`{name}.models` has {min(strays)}, which is not in `models`")
        return self


def read_config(path: Path) -> Config:
    try:
        return Config.model_validate(tomllib.loads(text_of(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not TOML: {error}") from None
    except ValidationError as error:
        raise InputError(f"{path}: {problem_of(error)}") from None
