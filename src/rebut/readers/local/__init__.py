"""The local reader. A source goes through `compiling`; a case and an answer through `facts` and `claims`."""

from rebut.readers.local.reader import LocalReader

__all__ = ["LocalReader"]
