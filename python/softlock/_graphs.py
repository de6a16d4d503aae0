"""Room graphs in Python's forms, as the node-link JSON that the library reads."""

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Label = str | Sequence[str] | None
"""Names with commas between them, or a list of names."""


@dataclass(frozen=True)
class RoomGraph:
    """A level of rooms and passages, from plain lists.

    >>> RoomGraph({"hall": "s,k", "vault": "t"}, [("hall", "vault", "k")]).directed
    False
    """

    rooms: Mapping[Any, Label] | Sequence[Label]
    """Each room's label, by its id. In a list, a room's id is its index."""
    passages: Sequence[tuple[Hashable, Hashable] | tuple[Hashable, Hashable, Label]] = ()
    """Two ids, and perhaps a label."""
    directed: bool = False
    """If not, every passage leads both ways."""


def is_graph(level: object) -> bool:
    """Whether it is a RoomGraph, a node-link dict, or like a graph of NetworkX."""
    if isinstance(level, Mapping) and "nodes" in level:
        return True
    return isinstance(level, RoomGraph) or (hasattr(level, "is_directed") and hasattr(level, "edges"))


def node_link(graph: Any) -> bytes:
    """One line of JSON."""
    if isinstance(graph, RoomGraph):
        rooms = graph.rooms.items() if isinstance(graph.rooms, Mapping) else enumerate(graph.rooms)
        graph = _record(rooms, graph.passages, graph.directed)
    elif not isinstance(graph, Mapping):
        graph = _record(graph.nodes(data="label"), graph.edges(data="label"), graph.is_directed())
    # The first member tells the reader what this is.
    return json.dumps({"directed": False, **graph}, default=_plain, skipkeys=True).encode()


def _record(rooms: Iterable[tuple[Any, Any]], passages: Iterable[Any], directed: bool) -> dict[str, Any]:
    return {
        "directed": bool(directed),
        "nodes": [{"id": str(room), "label": label} for room, label in rooms],
        "edges": [_edge(passage) for passage in passages],
    }


def _edge(passage: Any) -> dict[str, Any] | None:
    """One passage as JSON. Anything else makes its level invalid."""
    if isinstance(passage, str) or not hasattr(passage, "__len__") or len(passage) not in (2, 3):
        return None
    source, target, *label = passage
    return {"source": str(source), "target": str(target), "label": label[0] if label else None}


def _plain(value: Any) -> object:
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    return value.tolist() if hasattr(value, "tolist") else str(value)
