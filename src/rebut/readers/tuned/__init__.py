"""A reader on one small fine-tuned model. It is not the default: see training/tuned/README.md."""

from rebut.readers.tuned.reader import TunedReader

__all__ = ["TunedReader"]
