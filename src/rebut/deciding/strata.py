"""The order in which predicates can be decided."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence


def strata(
    roots: Iterable[str], edges: Mapping[str, Sequence[str]], settled: Container[str]
) -> Iterator[list[str]]:
    """Groups of names that depend on each other, each after all that it depends on (Tarjan, 1972)."""
    lowest: dict[str, int] = {}
    done: set[str] = set()
    waiting: list[str] = []
    for root in roots:
        if root in settled or root in lowest:
            continue
        lowest[root] = 0
        waiting.append(root)
        path = [(root, 0, iter(edges.get(root, ())))]
        while path:
            name, place, rest = path[-1]
            for other in rest:
                if other not in lowest and other not in settled:
                    lowest[other] = len(waiting)
                    path.append((other, len(waiting), iter(edges.get(other, ()))))
                    waiting.append(other)
                    break
                if other in lowest and other not in done:
                    lowest[name] = min(lowest[name], lowest[other])
            else:
                path.pop()
                if lowest[name] == place:
                    group, waiting[place:] = waiting[place:], []
                    done.update(group)
                    yield group
                else:
                    parent = path[-1][0]
                    lowest[parent] = min(lowest[parent], lowest[name])
