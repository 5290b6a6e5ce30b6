"""Training's speed beside a plain fp32 `Trainer`, with the same model, adapter, examples and steps.

    python benchmarks/training.py LFUD.csv [--steps 6] [--rounds 2] [--batch-size 8] [--top-layers N]

Each side runs in a new process, by turns. Only the steps are timed, from the start of the first.
The sides start from the same adapter and take the same batches, so in fp32 their losses agree.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"


def clocks():
    return time.process_time(), time.monotonic()


def plain(name, examples, settings, folder):
    """What transformers' documentation leads to: batches padded to their longest, and all the logits."""
    import torch
    import transformers

    from rebut.lfud.training import network
    from rebut.lfud.training.batches import schedule

    encoder = network.encoder_for(name, settings)
    rows = [
        {
            "input_ids": list(each.tokens),
            "labels": [-100] * (len(each.tokens) - each.answer_size) + list(each.tokens[-each.answer_size :]),
        }
        for step in schedule([encoder.encode(each) for each in examples], settings, 0)
        for each in step
    ]
    model = transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    marks = []

    class Timer(transformers.TrainerCallback):
        def on_step_begin(self, *_, **__):
            marks.append(clocks())

        on_step_end = on_step_begin

    torch.manual_seed(0)
    done = transformers.Trainer(
        network.adapted(model, settings),
        transformers.TrainingArguments(
            folder,
            learning_rate=settings.learning_rate,
            per_device_train_batch_size=settings.batch_size,
            num_train_epochs=1,
            train_sampling_strategy="sequential",
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        ),
        data_collator=transformers.DataCollatorForSeq2Seq(encoder.tokenizer),
        train_dataset=rows,
        callbacks=[Timer()],
    ).train()
    return marks[0], marks[-1], done.training_loss


def ours(name, examples, settings, folder):
    from rebut.lfud.training.trainer import train

    marks = []  # it speaks just before the first step, and after the last
    done = train(name, examples, Path(folder), settings, say=lambda _: marks.append(clocks()))
    return marks[0], marks[-1], sum(done.losses) / len(done.losses)


def unpacked(*given):
    from rebut.lfud.training import packing

    packing.FAMILIES = ()
    return ours(*given)


SIDES = {
    "Trainer, fp32": (plain, "fp32"),
    "Rebut, fp32, unpacked": (unpacked, "fp32"),
    "Rebut, fp32": (ours, "fp32"),
    "Rebut, 16 bits": (ours, "auto"),
}


def sides():
    """Those that this hardware can run."""
    from rebut.lfud.training.hardware import Hardware
    from rebut.lfud.training.settings import Settings

    has_16_bits = Hardware().precision(Settings()) != "fp32"
    return [side for side, (_, precision) in SIDES.items() if has_16_bits or precision == "fp32"]


def measure(options):
    from rebut.lfud.loading import load
    from rebut.lfud.training.examples import example_of, shuffled
    from rebut.lfud.training.settings import Settings

    run, precision = SIDES[options.side]
    settings = Settings(precision=precision, batch_size=options.batch_size, top_layers=options.top_layers)
    items = (item for item in load(options.data).items if item.options)
    examples = shuffled(map(example_of, items), 0)[: options.steps * settings.batch_size]
    with tempfile.TemporaryDirectory() as folder:
        start, end, loss = run(options.model, examples, settings, folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(json.dumps([len(examples), end[0] - start[0], end[1] - start[1], peak, loss]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--steps", type=int, default=6)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--batch-size", type=int, default=8)
    parser.add_argument("--top-layers", type=int)
    parser.add_argument("--side", choices=SIDES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.side:
        measure(options)
        return
    found = {side: [] for side in sides()}
    for _ in range(options.rounds):
        for side, rounds in found.items():
            command = [sys.executable, __file__, *sys.argv[1:], "--side", side]
            output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
            rounds.append(json.loads(output.splitlines()[-1]))
    means = {
        side: [sum(each) / len(each) for each in zip(*rows, strict=True)] for side, rows in found.items()
    }
    _, plain_cpu, plain_wall, _, _ = means["Trainer, fp32"]
    print("| Run | Examples | CPU seconds | Wall seconds | Peak memory | Mean loss |\n" + "| --- " * 6 + "|")
    for side, (examples, cpu, wall, peak, loss) in means.items():
        times = f"{cpu:.1f} ({plain_cpu / cpu:.1f}x) | {wall:.1f} ({plain_wall / wall:.1f}x)"
        print(f"| {side} | {examples:.0f} | {times} | {peak:.1f} GB | {loss:.4f} |")


if __name__ == "__main__":
    main()
