"""Finds soft-locks in generated tile levels.

>>> import softlock
>>> result = softlock.Validator().check("GA.S>.a\\n\\nS.a>.AG")
>>> result.passed.tolist(), result.broken["downstream"].tolist()
([False, True], [True, False])
"""

from . import _core
from ._core import backends, presets
from ._errors import BackendError, BatchError, Error, FileError, LegendError, OptionError
from ._explanation import Cause, DeadEnd, Explanation, Fix, FixEdit
from ._graphs import RoomGraph
from ._levels import File
from ._metrics import Metrics
from ._repair import Edit, Repairs
from ._result import Result, Summary
from ._room_explanation import RoomCause, RoomDeadEnd, RoomExplanation, RoomPlay
from ._validator import Validator
from ._zones import Item, LevelZones, Node, Tile, Zones

__version__: str = _core.version

__all__ = [
    "BackendError",
    "BatchError",
    "Cause",
    "DeadEnd",
    "Edit",
    "Error",
    "Explanation",
    "File",
    "FileError",
    "Fix",
    "FixEdit",
    "Item",
    "LegendError",
    "LevelZones",
    "Metrics",
    "Node",
    "OptionError",
    "Repairs",
    "Result",
    "RoomCause",
    "RoomDeadEnd",
    "RoomExplanation",
    "RoomGraph",
    "RoomPlay",
    "Summary",
    "Tile",
    "Validator",
    "Zones",
    "backends",
    "presets",
]
