"""Whether a MiniGrid level can be won by an agent that carries one object at a time.

Every move of an object can be taken back, and an open door never does harm. So each door is a question of its
own, asked of the objects where they first lay: can its key be brought to it? An agent with empty hands gets
past any object, by lifting it and putting it down behind. With a key in hand, it must clear the way first.

A set of cells is an integer with a bit for each.
"""

import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class _State(NamedTuple):
    """Where the objects lie while one key is being brought. All the others count as alike."""

    reach: int
    """Where the agent can walk without moving anything."""
    key: int
    """0 while it is in hand."""
    others: int
    holds_other: bool
    doors: int
    """Those that the key fits."""


@dataclass
class Puzzle:
    stride: int
    """The bits from one row to the next. The last of them is in no set."""
    agent: int
    ground: int
    """Where an object may lie, and the agent walk if none does."""
    passages: int
    """Where the agent may walk but put nothing down: doors that are not locked, and painted floor."""
    objects: int
    keys: Sequence[int]
    """By colour."""
    locked: Sequence[int]
    """The doors, by colour."""
    goals: int
    """To get beside one wins. If it is a locked door, that must be opened."""
    budget: int
    """How many states may still be looked at."""

    def can_be_won(self) -> bool | None:
        """None if that is undecided."""
        if not self._flood(self.agent, self._open & ~self.objects) & self.ground:
            return None  # With nowhere to put an object down, the agent may not get past one.
        while True:
            region = self._flood(self.agent, self._open)
            rim = self._grown(region)
            if rim & self.goals & ~sum(self.locked):
                return True
            opened = self._open_a_door(region, rim)
            if not opened:
                return None if self.budget <= 0 else False
            self.passages |= opened
            self.locked = [doors & ~opened for doors in self.locked]

    @property
    def _open(self) -> int:
        return self.ground | self.passages

    def _open_a_door(self, region: int, rim: int) -> int:
        """A best-first search, which makes a state's successors one at a time. It returns 0 for no door."""
        reach = self._flood(self.agent, self._open & ~self.objects)
        roots = (
            _State(reach, key, self.objects & ~key, False, doors & rim)
            for keys, doors in zip(self.keys, self.locked, strict=True)
            if doors & rim
            for key in _each(keys & region)
        )
        order = itertools.count()
        queue: list[tuple[int, bool, int, int, Iterator[_State]]] = [(-1, False, 0, next(order), roots)]
        seen = set()
        while queue and self.budget > 0:
            _, _, depth, _, successors = queue[0]
            state = next(successors, None)
            if state is None:
                heapq.heappop(queue)
            elif state not in seen:
                seen.add(state)
                self.budget -= 1
                in_the_way = self._in_the_way(state)
                if in_the_way == 0 and not state.holds_other:
                    walk = self._flood(state.reach, self._open & ~state.others)
                    return self._grown(walk) & state.doors
                holds = state.holds_other or not state.key
                successors = self._drops(state) if holds else self._lifts(state)
                heapq.heappush(queue, (in_the_way, holds, depth + 1, next(order), successors))
        return 0

    def _in_the_way(self, state: _State) -> int:
        """The fewest objects between the agent and the key, and then between the key and a door."""
        to_key = self._crossings(state.reach, state.key, state.others) if state.key else 0
        return to_key + self._crossings(state.key or state.reach, self._grown(state.doors), state.others)

    def _crossings(self, cells: int, wanted: int, objects: int) -> int:
        """The fewest objects on a way to some of `wanted`. There must be one."""
        free = self._open & ~objects
        count = 0
        while not (cells := self._flood(cells, free)) & wanted:
            cells |= self._grown(cells) & objects
            count += 1
        return count

    def _lifts(self, state: _State) -> Iterator[_State]:
        for lifted in _each(self._grown(state.reach) & (state.others | state.key)):
            key, others = state.key & ~lifted, state.others & ~lifted
            reach = self._flood(state.reach, self._open & ~(key | others))
            yield _State(reach, key, others, key != 0, state.doors)

    def _drops(self, state: _State) -> Iterator[_State]:
        for cell in _each(state.reach & self.ground):
            key, others = (state.key, state.others | cell) if state.holds_other else (cell, state.others)
            left = state.reach & ~cell
            while left:  # The agent may be on any side of it.
                reach = self._flood(left & -left, left)
                left &= ~reach
                yield _State(reach, key, others, False, state.doors)

    def _grown(self, cells: int) -> int:
        return cells | cells << 1 | cells >> 1 | cells << self.stride | cells >> self.stride

    def _flood(self, cells: int, free: int) -> int:
        while (grown := cells | self._grown(cells) & free) != cells:
            cells = grown
        return cells


def _each(cells: int) -> Iterator[int]:
    while cells:
        yield cells & -cells
        cells &= cells - 1
