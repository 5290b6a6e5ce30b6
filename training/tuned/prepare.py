"""Turn the labels into training examples: `python -m training.tuned.prepare DATA WORK`."""

from __future__ import annotations

import argparse
import json
from collections import Counter
from itertools import chain
from pathlib import Path
from random import Random

from huggingface_hub import hf_hub_download

from rebut.models.deberta.build import write_tokenizer
from rebut.models.tuned import COLUMNS, recipe
from rebut.readers.tuned.questions import PASSAGES
from training.tuned import claims, examples, pairs, passages, retrieval, trees
from training.tuned.labels import Workshop


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds real_policies, gum and ragtruth")
    parser.add_argument("work", type=Path)
    parser.add_argument("--passes", type=int, default=3, help="how many differently drawn epochs to write")
    parser.add_argument("--room", type=int, default=PASSAGES, help="tokens of passages; fewer train faster")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    published = hf_hub_download(recipe().repository, "tokenizer.json", revision=recipe().commit)
    write_tokenizer(Path(published), options.work / "tokenizer.json")
    workshop = Workshop(options.data, options.work)
    labelled = [*claims.from_groups(workshop), *claims.from_ragtruth(workshop)]
    weights = retrieval.fit(labelled)
    ranks = [each.text.index.ranked(each.claim.text, each.case, weights) for each in labelled]
    workshop.save()
    heads = {name: [columns.start, columns.stop] for name, columns in COLUMNS.items()}
    (options.work / "prepared.json").write_text(json.dumps({"heads": heads, "retrieval": weights}))
    for number in range(options.passes):
        chance = Random(number)
        drawn = chain(
            passages.examples(labelled, ranks, workshop, chance, options.room),
            pairs.examples(workshop, chance),
            trees.examples(workshop, chance),
        )
        found = [each for each in drawn if each.targets and not (number and each.held)]
        examples.save(options.work / f"examples-{number}.jsonl.xz", found)
        print(dict(Counter(each.task for each in found)), sum(len(each.ids) for each in found), "tokens")
    workshop.save()


if __name__ == "__main__":
    main()
