"""The benchmarks' levels, in every form that softlock takes."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measure import command
from numpy.typing import NDArray

Levels = NDArray[np.uint8]

ROLES = {"#": '"wall"', ".": '"floor"', "S": '"start"', "G": '"goal"', "~": '"collapsing"'}
for arrow, way in zip("^>v<", ["north", "east", "south", "west"], strict=True):
    ROLES[arrow] = f'"one-way-{way}"'
for kind in "abcdefk":
    ROLES |= {kind: f'{{ key = "{kind}" }}', kind.upper(): f"{{ door = {{ {kind} = 1 }} }}"}

# The share of all tiles that each of these takes. A quarter are wall.
CROWDS = {"arrows": ("^>v<", 0.025), "collapsing tiles": ("~", 0.05), "small keys": ("kK", 0.02)}


def generate(path: Path, family: str, size: tuple[int, int], count: int) -> Path:
    command("generate", family, "--size", "{}x{}".format(*size), "--count", count, "--seed", 1, "-o", path)
    return path


def crowded(crowd: str, side: int, count: int) -> Levels:
    """Noise with a start, a goal, a key and its door, and a great many tiles of one sort."""
    tiles, share = CROWDS[crowd]
    shares = [0.75 - share * len(tiles), 0.25] + [share] * len(tiles)
    random = np.random.default_rng(1)
    levels = random.choice(np.frombuffer(f".#{tiles}".encode(), np.uint8), (count, side * side), p=shares)
    for level in levels:
        level[random.choice(side * side, 4, replace=False)] = list(b"SGaA")
    return levels.reshape(count, side, side)


def one_key_short(levels: Levels) -> Levels:
    """Moves each goal behind two doors, with a small key for one. Only trying every play shows that."""
    levels = np.where(np.isin(levels, list(b"SGkK")), np.uint8(ord(".")), levels)
    levels[:, :2, :8] = [list(b"GK.K.kS."), list(b"####....")]
    return levels


def sprinkled(levels: Levels, tiles: str) -> Levels:
    """Puts each of these tiles on a random floor tile of every level."""
    flat = levels.reshape(len(levels), -1).copy()
    order = np.random.default_rng(1).random(flat.shape, np.float32) + (flat != ord("."))
    places = np.argsort(order, axis=1)[:, : len(tiles)]
    np.put_along_axis(flat, places, np.frombuffer(tiles.encode(), np.uint8), axis=1)
    return flat.reshape(levels.shape)


def frozen(levels: Levels, share: float) -> Levels:
    """Turns each floor tile to ice with that chance."""
    chosen = np.random.default_rng(1).random(levels.shape, np.float32) < share
    return np.where(chosen & (levels == ord(".")), np.uint8(ord("_")), levels)


def with_movement(legend: Path, setting: str) -> Path:
    """Writes the built-in legend with that line in [movement]. Rows of hexes have no step north or south,
    so there those arrows are collapsing tiles."""
    roles = ROLES | (dict.fromkeys("^v", '"collapsing"') if "hex" in setting else {})
    lines = [f'"{tile}" = {role}' for tile, role in roles.items()]
    legend.write_text("\n".join(['spent = ["k"]', "[movement]", setting, "[tiles]", *lines]))
    return legend


def as_ids(levels: Levels, legend: Path, more: str = "") -> Levels:
    """Numbers the tiles that occur from 0, and writes a legend for that."""
    used, ids = np.unique(levels, return_inverse=True)
    tiles = sorted(ROLES, key=lambda tile: (ord(tile) not in used, tile))
    lines = [f"{i} = {ROLES[tile]}" for i, tile in enumerate(tiles)]
    legend.write_text("\n".join(['spent = ["k"]', "[ids]", *lines, more]))
    return ids.astype(np.uint8).reshape(levels.shape)


def as_scores(ids: Levels) -> NDArray[np.float32]:
    """Noisy (N, C, H, W) scores whose best channels are the ids."""
    scores = np.random.default_rng(0).random((len(ids), ids.max() + 1, *ids.shape[1:]), np.float32)
    for channel in range(scores.shape[1]):
        scores[:, channel] += 2 * (ids == channel) - np.float32(0.5)
    return scores


def rows(level: Levels) -> str:
    return "\n".join(",".join(map(str, row)) for row in level.tolist())


def tiled(level: Levels) -> str:
    height, width = level.shape
    size = f'width="{width}" height="{height}"'
    data = rows(level).replace("\n", ",\n")
    return (
        f'<map orientation="orthogonal" {size} tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="tiles" tilecount="64"/>'
        f'<layer name="ground" {size}><data encoding="csv">{data}</data></layer></map>'
    )


def ldtk(levels: Levels) -> str:
    _, height, width = levels.shape
    layer = {
        "__identifier": "Ground",
        "__type": "IntGrid",
        "__cWid": width,
        "__cHei": height,
        "__gridSize": 8,
    }
    size = {"pxWid": 8 * width, "pxHei": 8 * height}
    listed = [
        {"identifier": f"L{i}", **size, "layerInstances": [layer | {"intGridCsv": level.ravel().tolist()}]}
        for i, level in enumerate(levels)
    ]
    return json.dumps({"jsonVersion": "1.5.3", "defs": {"layers": [], "entities": []}, "levels": listed})


def moving_ai(level: Levels) -> str:
    terrain = np.where(level == ord("#"), b"@", b".")
    header = "type octile\nheight {}\nwidth {}\nmap\n".format(*level.shape)
    return header + "\n".join(row.tobytes().decode() for row in terrain)


TEXT_FORMATS: dict[str, Callable[[Levels], str]] = {
    "csv": lambda levels: "\n\n".join(map(rows, levels)),
    "json": lambda levels: json.dumps(levels.tolist()),
    "jsonl": lambda levels: "\n".join(map(json.dumps, levels.tolist())),
    "ldtk": ldtk,
}
