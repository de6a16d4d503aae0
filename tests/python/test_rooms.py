import pickle
from pathlib import Path
from xml.etree import ElementTree

import pytest

import softlock

GRAPHS = Path(__file__).parents[2] / "data" / "graphs"
ROOMS = {"hall": "s,k", (0, 1): None, 7: ["e", "t"]}
PASSAGES = [("hall", 7, "k"), ("hall", (0, 1), "k")]


@pytest.fixture
def zelda():
    return softlock.Validator("vglc-zelda")


def test_graphs_in_any_form_get_a_verdict_each(zelda):
    sound = softlock.RoomGraph(["s", "k", "t"], [(0, 1), (0, 2, "k")])
    node_link = {"graph": {}, "nodes": [{"id": "a", "label": "s"}, {"id": "b", "label": "t"}], "links": []}
    graphs = [sound, softlock.RoomGraph(ROOMS, PASSAGES), node_link, softlock.RoomGraph(["s"], [(0, 1)])]
    for levels in (graphs, [*graphs, 'graph { a [label="s,t"] }']):
        result = zelda.check(levels, metrics=True)
        assert result.passed.tolist()[:4] == [True, False, False, False]
        assert result.broken["dead-end"].tolist()[:4] == [False, True, False, False]
        assert result.invalid.tolist()[:4] == [False, False, False, True]
        assert result.metrics.steps.tolist() == [4, 2, -1, -1, 1][: len(levels)]
        assert result.metrics.progress[2] == 0.5
        assert "edges[0]: no node has the id '1'" in result.summary().first_invalid
    assert zelda.replace(threads=3).check(graphs * 100).passed.tolist() == [True, False, False, False] * 100


def test_an_explanation_names_rooms_by_their_ids(zelda):
    why = pickle.loads(pickle.dumps(zelda.explain(softlock.RoomGraph(ROOMS, PASSAGES))))
    assert isinstance(why, softlock.RoomExplanation)
    assert (why.start, why.win) == ("hall", softlock.RoomPlay(("hall", "7"), (0,)))
    assert why.dead_end == softlock.RoomDeadEnd(("hall", "(0, 1)"), (1,), ("hall", "(0, 1)"), True)
    assert [(cause.kind, cause.passages) for cause in why.causes] == [
        ("wasted-key", (("hall", "(0, 1)"), ("hall", "7")))
    ]
    ElementTree.fromstring(why.svg)


def test_a_file_is_explained_and_shown():
    keep = softlock.Validator(GRAPHS / "keep.toml")
    assert keep.explain(GRAPHS / "keep.dot").broken == ("dead-end",)
    assert "cellar [locked]" in keep.show(GRAPHS / "keep.dot")


def test_what_cannot_be_done_is_refused(zelda):
    with pytest.raises(softlock.BatchError, match="room '0': the name 'x' has no role"):
        zelda.explain(softlock.RoomGraph(["x"]))
    with pytest.raises(softlock.BatchError, match="a room graph has none"):
        zelda.zones(softlock.RoomGraph(["s"]))


def test_networkx_graphs_keep_their_direction_and_parallel_edges(zelda):
    networkx = pytest.importorskip("networkx")
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from([((0, 0), {"label": "s"}), ((0, 1), {"label": "t"})])
    graph.add_edges_from([((0, 1), (0, 0)), ((0, 0), (0, 1), {"label": "s"})])
    forms = [graph, networkx.node_link_data(graph), networkx.MultiGraph([((0, 0), (0, 1))])]
    forms[2].add_nodes_from(graph.nodes(data=True))
    assert zelda.check(forms).passed.tolist() == [False, False, True]
    graph.add_edge((0, 0), (0, 1))
    assert zelda.explain(graph).win == softlock.RoomPlay(("(0, 0)", "(0, 1)"), (1,))
