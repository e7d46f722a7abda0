"""The names that the type hints use for what a call takes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsFloat, SupportsIndex, TypeAlias, TypeVar

if TYPE_CHECKING:
    from . import _kasuri as native
    from . import definitions

_T_co = TypeVar("_T_co", covariant=True)


class Indexable(Protocol[_T_co]):
    """A tuple, a list, an array, or one of pygame's vectors and rects."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _T_co: ...


VecLike: TypeAlias = Indexable[SupportsFloat]
"""Two numbers."""
CellLike: TypeAlias = Indexable[SupportsIndex]
"""Two integers."""
AreaLike: TypeAlias = Indexable[SupportsIndex]
Area: TypeAlias = tuple[int, int, int, int]
"""A rectangle of cells: x, y, width and height."""
RotationLike: TypeAlias = "native.Rotation | float"
ShapeLike: TypeAlias = "native.Shape | Indexable[SupportsFloat]"
"""A shape, a point as two numbers, or a rect as four."""
BoxLike: TypeAlias = "native.Aabb | Indexable[SupportsFloat]"
Sight: TypeAlias = "native.Circle | native.Sector"
Shapes: TypeAlias = Iterable[ShapeLike]
Boxes: TypeAlias = Iterable[BoxLike]

Id: TypeAlias = SupportsIndex
Layer: TypeAlias = SupportsIndex
"""A number from 0 to 31."""
Layers: TypeAlias = Iterable[SupportsIndex]
"""A set of layers, such as `{0, 3}`. It is never an integer of bits."""
LayerSet: TypeAlias = frozenset[int]

Floats: TypeAlias = Iterable[SupportsFloat]
Ints: TypeAlias = Iterable[SupportsIndex]
FloatOrFloats: TypeAlias = SupportsFloat | Floats
IntOrInts: TypeAlias = SupportsIndex | Ints
Rows: TypeAlias = Iterable[Ints]
Points: TypeAlias = "Iterable[VecLike] | memoryview | definitions.Columns"
"""An array of shape `(n, 2)`, an iterable of vectors, or `Columns`."""
Objects: TypeAlias = Iterable[Any]
Reduced: TypeAlias = tuple[Any, tuple[Any, ...]]

Role: TypeAlias = Literal["actor", "pushable", "solid", "sensor", "wall"]
Response: TypeAlias = Literal["slide", "stop", "bounce"]
Side: TypeAlias = Literal["min-x", "max-x", "min-y", "max-y"]
FormName: TypeAlias = Literal[
    "floor",
    "full",
    "half min-x min-y",
    "half max-x min-y",
    "half max-x max-y",
    "half min-x max-y",
    "one-way min-x",
    "one-way max-x",
    "one-way min-y",
    "one-way max-y",
]
Form: TypeAlias = FormName | Shapes
"""The part of its cell that a tile fills: a name, or shapes in world units from the cell's minimum corner."""

Predicate: TypeAlias = Callable[[int], object] | None
Costs: TypeAlias = Mapping[int, float]
Properties: TypeAlias = Mapping[str, str]
Contents: TypeAlias = str | bytes | bytearray

Body: TypeAlias = "definitions.Actor | definitions.Pushable | definitions.Solid | definitions.Sensor"
ColliderLike: TypeAlias = "definitions.Collider | ShapeLike"
FilterLike: TypeAlias = "definitions.Filter | Id | Layers"
QueryFilterLike: TypeAlias = "definitions.QueryFilter | Id | Layers"
Walls: TypeAlias = "native.TileMap | native.Space"
Target: TypeAlias = "ShapeLike | definitions.Swept"
Source: TypeAlias = (
    "definitions.Bullets | native.Pool | definitions.PoolGroups | native.Crowd | Iterable[Target | None]"
)
Scannable: TypeAlias = "Source | Indexable[definitions.Laser]"
