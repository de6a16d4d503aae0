"""What a check returns."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from ._frameworks import Array, Framework
from ._metrics import Metrics

_BROKEN, _UNDECIDED, _STATUS = range(3)
_JUDGED, _INVALID, _DEFERRED = range(3)


class Verdicts(Protocol):
    def __len__(self) -> int: ...
    def passed(self) -> Array: ...
    def records(self) -> Array: ...
    def first_invalid(self) -> str: ...


@dataclass(frozen=True)
class Summary:
    """Totals, which add up with `+`. Every level is in exactly one of the five counts."""

    passed: int = 0
    failed: int = 0
    """Broke a rule."""
    undecided: int = 0
    """Broke none, but left one undecided."""
    invalid: int = 0
    deferred: int = 0
    broken: Mapping[str, int] = field(default_factory=dict)
    """For each rule that was asked for, how many levels broke it."""
    undecided_by_rule: Mapping[str, int] = field(default_factory=dict)
    first_invalid: str | None = field(default=None, compare=False)

    @property
    def levels(self) -> int:
        return self.passed + self.failed + self.undecided + self.invalid + self.deferred

    def __add__(self, other: "Summary") -> "Summary":
        if not isinstance(other, Summary):
            return NotImplemented
        return Summary(
            self.passed + other.passed,
            self.failed + other.failed,
            self.undecided + other.undecided,
            self.invalid + other.invalid,
            self.deferred + other.deferred,
            _merged(self.broken, other.broken),
            _merged(self.undecided_by_rule, other.undecided_by_rule),
            self.first_invalid or other.first_invalid,
        )

    def __str__(self) -> str:
        lines = [self.headline(), ""]
        width = max([12, *map(len, self.broken)])
        lines.append(f"  {'rule':{width}}{'broken':>14}{'undecided':>14}")
        for rule, count in self.broken.items():
            lines.append(f"  {rule:{width}}{count:14,}{self.undecided_by_rule[rule]:14,}")
        if self.first_invalid:
            lines += ["", f"First invalid: {self.first_invalid}"]
        return "\n".join(lines)

    def headline(self) -> str:
        return (
            f"{self.levels:,} level{'' if self.levels == 1 else 's'}: {self.passed:,} passed, "
            f"{self.failed:,} failed, {self.undecided:,} undecided, {self.invalid:,} invalid"
            + (f", {self.deferred:,} deferred" if self.deferred else "")
        )


def _merged(first: Mapping[str, int], second: Mapping[str, int]) -> dict[str, int]:
    counts = Counter(first)
    counts.update(second)
    return dict(counts)


class Result:
    """The verdicts on a batch, as boolean arrays in the framework and device of the levels.

    Their shape is (N,), or that of an array's batch axes if it has several.
    """

    def __init__(
        self,
        verdicts: Verdicts,
        bits: Mapping[str, int],
        framework: Framework,
        metrics: Metrics | None = None,
        shape: tuple[int, ...] = (),
    ) -> None:
        self._verdicts = verdicts
        self._bits = bits
        self._framework = framework
        self._metrics = metrics
        self._shape = shape

    def __len__(self) -> int:
        return len(self._verdicts)

    def __bool__(self) -> bool:
        raise TypeError("a Result is neither true nor false; use result.passed.all() or .any()")

    def __repr__(self) -> str:
        return f"<softlock.Result of {self.summary().headline()}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled result holds NumPy arrays."""
        records = np.array(self._framework.to_numpy(self._records))
        return Result, (
            Records(records, self._verdicts.first_invalid()),
            self._bits,
            Framework(),
            self._metrics,
            self._shape,
        )

    @property
    def rules(self) -> tuple[str, ...]:
        """The rules that were asked for."""
        return tuple(self._bits)

    @property
    def passed(self) -> Array:
        """Valid, with no rule broken or undecided."""
        return self._place(self._verdicts.passed())

    @property
    def broken(self) -> Mapping[str, Array]:
        """For each rule that was asked for, the levels that break it."""
        return _ByRule(self, _BROKEN)

    @property
    def undecided(self) -> Array:
        """Some rule outran the search budget."""
        return self._place(self._records[:, _UNDECIDED] != 0)

    @property
    def undecided_by_rule(self) -> Mapping[str, Array]:
        return _ByRule(self, _UNDECIDED)

    @property
    def invalid(self) -> Array:
        """Not judged: it has a tile that the legend does not know, a NaN score or a ragged row."""
        return self._place(self._records[:, _STATUS] == _INVALID)

    @property
    def deferred(self) -> Array:
        """Not judged yet: too large for the GPU. Only `wait=False` leaves any."""
        return self._place(self._records[:, _STATUS] == _DEFERRED)

    @property
    def metrics(self) -> Metrics:
        """The metrics that were asked for."""
        if self._metrics is None:
            raise AttributeError("no metrics were measured; call check(levels, metrics=True)")
        return self._metrics._converted(self._place)

    def summary(self) -> Summary:
        broken, undecided, status = np.ascontiguousarray(self._framework.to_numpy(self._records).T)

        def count(values: Array) -> int:
            return int(np.count_nonzero(values))

        return Summary(
            passed=count((broken | undecided | status) == _JUDGED),
            failed=count(broken),
            undecided=count(undecided[broken == 0]),
            invalid=count(status == _INVALID),
            deferred=count(status == _DEFERRED),
            broken={rule: count(broken >> bit & 1) for rule, bit in self._bits.items()},
            undecided_by_rule={rule: count(undecided >> bit & 1) for rule, bit in self._bits.items()},
            first_invalid=self._verdicts.first_invalid() or None,
        )

    def _place(self, values: Array) -> Array:
        return self._framework.place(values.reshape(self._shape) if self._shape else values)

    @property
    def _records(self) -> Array:
        return self._verdicts.records()


class _ByRule(Mapping[str, Array]):
    """Makes each rule's array when it is asked for."""

    def __init__(self, result: Result, column: int) -> None:
        self._result = result
        self._column = column

    def __len__(self) -> int:
        return len(self._result.rules)

    def __iter__(self) -> Iterator[str]:
        return iter(self._result.rules)

    def __repr__(self) -> str:
        return repr(dict(self))

    def __getitem__(self, rule: str) -> Array:
        result = self._result
        if rule not in result._bits:
            raise KeyError(f"the rule {rule!r} was not judged; these were: {', '.join(self)}")
        return result._place((result._records[:, self._column] >> result._bits[rule] & 1) != 0)


class Records:
    """Verdicts as an (N, 3) array of any framework."""

    def __init__(self, records: Array, first_invalid: str = "") -> None:
        self._records = records
        self._first_invalid = first_invalid

    def __len__(self) -> int:
        return len(self._records)

    def passed(self) -> Array:
        return (self._records == 0).all(1)

    def records(self) -> Array:
        return self._records

    def first_invalid(self) -> str:
        return self._first_invalid
