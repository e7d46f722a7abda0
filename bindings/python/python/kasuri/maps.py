"""The parts of a dungeon, and the settings of its generators and its loader."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from os import PathLike
from pathlib import Path
from typing import Literal, TypeAlias

from . import hints
from ._kasuri import Aabb, Dungeon, Endless, Key, Levels, Shape, _generate_caves, _generate_rooms, _load
from .definitions import ALL_LAYERS, Tile

_Path: TypeAlias = str | PathLike[str]


class Properties(Mapping[str, str]):
    """Custom text values by name. They are read-only, since they are a copy of the dungeon's."""

    def __init__(self, values: Mapping[str, str]) -> None:
        self._values = dict(values)

    def __getitem__(self, name: str) -> str:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(frozenset(self._values.items()))

    def __repr__(self) -> str:
        return repr(self._values)


_NO_PROPERTIES = Properties({})


@dataclass(frozen=True)
class TileDef:
    """A kind of tile in a `Dungeon`."""

    symbol: str
    """Its one character in a row."""
    form: hints.Form
    name: str = ""
    blocks: hints.Layers = ALL_LAYERS
    one_way: hints.Side | None = None
    """For a form of shapes, the only side from which they block."""
    properties: hints.Properties = _NO_PROPERTIES


@dataclass(frozen=True)
class Room:
    """A named rectangle of cells. It is only a label: the tiles define the walls."""

    area: hints.Area
    name: str = ""
    properties: hints.Properties = _NO_PROPERTIES

    @property
    def center(self) -> tuple[int, int]:
        """The centre cell."""
        x, y, width, height = self.area
        return x + width // 2, y + height // 2


@dataclass(frozen=True)
class MapObject:
    """A spawn point, a trigger, a wall shape or any other entity in a map."""

    role: Literal["spawn", "trigger", "wall", "other"]
    shapes: Sequence[Shape]
    """Its shapes, in world units. A spawn point has one `Point`."""
    name: str = ""
    class_: str = ""
    """Its type in the game, such as "goblin"."""
    id: str = ""
    """The id by which properties refer to it, such as its id in Tiled."""
    group: str = ""
    """Its layer in an editor."""
    tile: int = Tile.WALL
    """For a wall, the tile whose layers it blocks."""
    properties: hints.Properties = _NO_PROPERTIES

    @property
    def bounds(self) -> Aabb:
        """The box around its shapes."""
        xs, ys = zip(*(corner for it in self.shapes for corner in (it.bounds.min, it.bounds.max)), strict=True)
        return Aabb((min(xs), min(ys)), (max(xs), max(ys)))

    @property
    def position(self) -> tuple[float, float]:
        """The centre of its bounds."""
        return self.bounds.center


@dataclass(frozen=True)
class Problem:
    """A likely mistake in a map, from `Dungeon.check`."""

    message: str
    cell: tuple[int, int] | None
    """The first cell of floor that cannot be reached."""
    object: int | None
    """The index of an object that is inside walls."""

    def __str__(self) -> str:
        return self.message


@dataclass(frozen=True)
class LevelInfo:
    """One level of an LDtk project, or one map of a Tiled world."""

    name: str
    iid: str
    world: str
    depth: int
    position: tuple[float, float]
    """Its minimum corner in its world."""
    size: tuple[float, float]
    neighbours: list[int]
    """The indices of the levels that touch or overlap it."""


@dataclass(frozen=True)
class EditorTile:
    """A tile of Tiled or LDtk that a rule has selected, for `Loader.tiles`."""

    layer: str
    tileset: str
    id: int
    class_: str
    properties: hints.Properties
    shapes: Sequence[Shape]


@dataclass(frozen=True, kw_only=True)
class Rooms:
    """Generates rooms that are joined by corridors. A seed gives the same map on every machine."""

    room_size: tuple[int, int] = (4, 12)
    """The minimum and the maximum side of a room's floor, in cells."""
    corridor_width: int = 1
    loops: float = 0.25
    """The fraction of redundant corridors that are kept."""
    tile_size: hints.VecLike = (16.0, 16.0)

    def generate(self, seed: int, size: tuple[int, int]) -> Dungeon:
        """A dungeon of this size in cells, with its rooms and the spawn points "start" and "exit"."""
        return _generate_rooms(self, seed, size)

    def endless(self, seed: int) -> Endless:
        """An infinite dungeon, which is generated chunk by chunk."""
        return Endless(self, seed)


@dataclass(frozen=True, kw_only=True)
class Caves:
    """Generates caverns that are joined by tunnels. A seed gives the same map on every machine."""

    openness: float = 0.5
    """From 0 for small caverns to 1 for one hall."""
    corridor_width: int = 2
    tile_size: hints.VecLike = (16.0, 16.0)

    def generate(self, seed: int, size: tuple[int, int]) -> Dungeon:
        """A dungeon of this size in cells, with the spawn points "start" and "exit"."""
        return _generate_caves(self, seed, size)


@dataclass(frozen=True)
class Loader:
    """Loads maps that need a key, rules for an editor's walls, or a reader of the game's own."""

    _: KW_ONLY
    walls: str | Sequence[str] = ()
    """Rules such as "layer:Ground", "tile-shapes" or "class:ledge@one-way=min-y". By default, the walls are the
    layers named "collision"."""
    floor: str | Sequence[str] = ()
    """Rules for what is walkable. Every other cell is then a wall."""
    key: Key | None = None
    level: str | int | None = None
    """A level's name, iid or index, or "all" to join the levels."""
    require_level: bool = False
    """Makes a project with several levels an error, unless `level` chooses one."""
    project: _Path | None = None
    """The Tiled project that has the defaults of the map's classes."""
    tiles: Callable[[EditorTile], TileDef | None] | None = None
    """Gives a selected tile its own definition. With `None`, the tile stays a wall."""
    reader: Callable[[Path], hints.Contents] | None = None
    """Reads all files, for example from an archive. It raises `OSError` for a file that is missing."""

    def load(self, path: _Path) -> Dungeon:
        """Loads a file, whose format is detected from its contents."""
        return _load(self, path, None)

    def load_bytes(self, contents: hints.Contents, path: _Path = "") -> Dungeon:
        """Loads a map from memory. The files that it refers to are found from `path`; without one, none are read."""
        return _load(self, path, contents)

    def levels(self, path: _Path) -> Levels:
        """Opens an LDtk project or a Tiled world, to load its levels one by one."""
        return Levels(self, path)
