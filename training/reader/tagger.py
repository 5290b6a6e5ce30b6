"""Train the discourse tagger: python -m training.reader.tagger --gum FOLDER"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, dropout
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from rebut.discourse.units import Role
from rebut.documents.blocks import Kind
from rebut.readers.local.network import members
from rebut.readers.local.tagger import FLAGS, RELATIONS, ROLES, Tagger, contexts, word_vectors, words
from training.reader import corpus, gum
from training.reader.features import RememberingNLI
from training.reader.fitting import save
from training.reader.gold import gold_segments, marked_texts, sentences_of

IGNORED = -100
HAS_BF16 = torch.cpu._is_avx512_bf16_supported()
BEGINS, ALTERNATIVE, BREAKS, PLAIN, NEW_UNIT = range(len(FLAGS))


@dataclass
class Sample:
    context: str
    text: str
    roles: torch.Tensor
    relations: torch.Tensor
    flags: torch.Tensor
    vectors: torch.Tensor | None = None


def _blank(context: str, text: str) -> Sample:
    count = len(words(text))
    unknown = torch.full((count,), IGNORED)
    return Sample(context, text, unknown, unknown.clone(), torch.full((count, len(FLAGS)), float(IGNORED)))


def _within(text: str, start: int, end: int) -> list[int]:
    return [at for at, (first, _) in enumerate(words(text)) if start <= first < end]


def corpus_samples(marked: corpus.Marked) -> Iterator[Sample]:
    sentences = sentences_of(marked)
    opened = set()
    for sentence, context in zip(sentences, contexts(sentences), strict=True):
        sample = _blank(context, sentence.text)
        sample.roles[:], sample.flags[:, [BEGINS, BREAKS]] = 0, 0
        # The first item of an any-of list is marked like that of an all-of list, so it teaches nothing.
        first_item = sentence.kind is Kind.ITEM and sentence.stem not in opened
        opened.add(sentence.stem)
        for index, (segment, marks) in enumerate(gold_segments(marked, sentence)):
            sample.flags[_within(sentence.text, segment.start, segment.end)[:1], BREAKS] = float(index > 0)
            for unit, mark in marks.items():
                inside = _within(sentence.text, unit.start, unit.end)
                sample.roles[inside] = ROLES.index(unit.role)
                sample.flags[inside[:1], BEGINS] = 1
                if mark.tag in corpus.CONDITIONS and not (first_item and unit is segment.units[0]):
                    sample.flags[inside[:1], ALTERNATIVE] = unit.alternative
                if unit.role is Role.OUTCOME:
                    sample.flags[inside, PLAIN] = float(mark.name == "_")
        yield sample


def gum_samples(path: Path) -> Iterator[Sample]:
    context = ""
    for units in gum.sentences(path):
        text = " ".join(words_ for words_, _ in units)
        sample, start = _blank(context, text), 0
        sample.flags[:, NEW_UNIT] = 0
        for words_, relation in units:
            inside = _within(text, start, start + len(words_))
            sample.relations[inside] = RELATIONS.index(relation)
            sample.flags[inside[:1], NEW_UNIT] = 1
            start += len(words_) + 1
        context = text[-240:]
        yield sample


class Network(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(width, 256)
        self.gru = nn.GRU(256, 128, bidirectional=True, batch_first=True)
        self.out = nn.Linear(512, len(ROLES) + len(RELATIONS) + len(FLAGS))
        self.drop, self.forgetting = nn.Dropout(0.3), 0.2

    def forward(self, batch: list[Sample]) -> torch.Tensor:
        lengths = [len(sample.roles) for sample in batch]
        flat = torch.cat([sample.vectors for sample in batch])
        if (
            self.training
        ):  # one mask for a whole batch is nearly free, and still keeps states from being memorised
            flat = flat * dropout(torch.ones(flat.shape[1], dtype=flat.dtype), self.forgetting)
        with torch.autocast("cpu", enabled=HAS_BF16):
            projected = self.project(flat if HAS_BF16 else flat.float()).float()
        inputs = pad_sequence(self.drop(projected.relu()).split(lengths), batch_first=True)
        states, _ = self.gru(pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False))
        joined = torch.cat([inputs, pad_packed_sequence(states, batch_first=True)[0]], 2)
        return self.out(
            self.drop(torch.cat([row[:length] for row, length in zip(joined, lengths, strict=True)]))
        )


def _loss(scores: torch.Tensor, batch: list[Sample]) -> torch.Tensor:
    roles, relations, flags = scores.split([len(ROLES), len(RELATIONS), len(FLAGS)], 1)
    wanted = torch.cat([sample.flags for sample in batch])
    flag_losses = binary_cross_entropy_with_logits(flags, wanted.clamp(min=0), reduction="none")
    total = (flag_losses * (wanted >= 0) * torch.tensor([1.5, 4, 4, 0.3, 0.5])).sum()
    total += cross_entropy(roles, torch.cat([s.roles for s in batch]), reduction="sum", label_smoothing=0.02)
    total += 0.3 * cross_entropy(relations, torch.cat([s.relations for s in batch]), reduction="sum")
    return total / len(scores)


def train(samples: list[Sample], seed: int, epochs: int) -> Network:
    torch.manual_seed(seed)
    order = random.Random(seed)
    network = Network(samples[0].vectors.shape[1])
    by_length = sorted(samples, key=lambda sample: len(sample.roles) + order.uniform(0, 8))
    batches = [by_length[start : start + 32] for start in range(0, len(samples), 32)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 2e-3, total_steps=epochs * len(batches), pct_start=0.1
    )
    for _ in range(epochs):
        order.shuffle(batches)
        for batch in batches:
            optimiser.zero_grad()
            _loss(network(batch), batch).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            schedule.step()
    return network.eval()


def report_spans(examples: list[corpus.Example], nli: RememberingNLI) -> None:
    """A span is found if one of its role overlaps it by 70% of their union."""
    tagger, counts = Tagger(members("tagger")), Counter[tuple[str, str]]()
    for marked in marked_texts(examples):
        sentences = sentences_of(marked)
        states = nli.states(list(zip(contexts(sentences), (s.text for s in sentences), strict=True)))
        for sentence, state in zip(sentences, states, strict=True):
            gold = [unit for segment, _ in gold_segments(marked, sentence) for unit in segment.units]
            read = tagger.segments(sentence, word_vectors(sentence.text, state))
            given = [unit for segment in read for unit in segment.units]
            right = [
                a
                for a in gold
                for b in given
                if a.role is b.role
                and min(a.end, b.end) - max(a.start, b.start)
                >= 0.7 * (max(a.end, b.end) - min(a.start, b.start))
            ]
            for kind, units in (("gold", gold), ("given", given), ("right", right)):
                counts.update((kind, name) for unit in units for name in (unit.role.value, "all"))
    for name in ("all", *(role.value for role in Role)):
        score = 2 * counts["right", name] / max(1, counts["gold", name] + counts["given", name])
        print(f"{name:6} F1 {score:.2f} on {counts['gold', name]} spans")


def report_gum(networks: list[Network], samples: list[Sample]) -> None:
    with torch.no_grad():
        scores = sum(network(samples) for network in networks)
    starts = torch.cat([sample.flags[:, NEW_UNIT] for sample in samples]) == 1
    given = scores[:, -1] > 0
    wanted = torch.cat([sample.relations for sample in samples])[starts]
    relations = scores[starts, len(ROLES) : -len(FLAGS)].argmax(1)
    print(f"GUM unit starts F1 {2 * (given & starts).sum() / (given.sum() + starts.sum()):.2f}")
    print(f"GUM relations {(relations == wanted).float().mean():.2f}", end=" ")
    print(f"(commonest label {wanted.bincount().max() / len(wanted):.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gum", type=Path, required=True, help="holds train/*.rsd and dev/*.rsd")
    parser.add_argument("--members", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=8)
    options = parser.parse_args()
    nli = RememberingNLI()
    training, validation = corpus.split()
    samples = [sample for marked in marked_texts(training) for sample in corpus_samples(marked)]
    gum_train, gum_dev = (
        [sample for path in sorted((options.gum / part).glob("*.rsd")) for sample in gum_samples(path)]
        for part in ("train", "dev")
    )
    samples += random.Random(0).sample(gum_train, 500)
    gum_dev = random.Random(0).sample(gum_dev, 100)
    for start in range(0, len(samples + gum_dev), 256):
        chunk = (samples + gum_dev)[start : start + 256]
        for sample, state in zip(chunk, nli.states([(s.context, s.text) for s in chunk]), strict=True):
            sample.vectors = torch.from_numpy(word_vectors(sample.text, state)).bfloat16()
    networks = [train(samples, seed, options.epochs) for seed in range(options.members)]
    save("tagger", networks)
    report_spans(validation, nli)
    report_gum(networks, gum_dev)


if __name__ == "__main__":
    main()
