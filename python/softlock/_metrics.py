"""What `check(levels, metrics=True)` adds to a result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ._frameworks import Array


@dataclass(frozen=True, eq=False)
class Metrics:
    """Arrays of shape (N,), in the framework and device of the levels. An invalid level has 0, 0, -1, NaN."""

    regions: Array
    """The 4-connected regions of all tiles but wall."""
    zones: Array
    """The 4-connected regions of floor, keys and starts."""
    steps: Array
    """Of the shortest winning play; -1 if there is none, or if that is undecided."""
    progress: Array
    """The share of the tiles other than wall that some play enters; NaN if undecided."""
    undecided: Mapping[str, Array]
    """For "steps" and "progress", the levels on which it outran the search budget."""

    def _converted(self, convert: Callable[[Array], Array]) -> "Metrics":
        regions, zones, steps, progress = map(convert, (self.regions, self.zones, self.steps, self.progress))
        undecided = {name: convert(levels) for name, levels in self.undecided.items()}
        return Metrics(regions, zones, steps, progress, undecided)
