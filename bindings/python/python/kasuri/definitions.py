"""The descriptions that calls take. They are frozen: `dataclasses.replace` makes a changed copy."""

# Pickles name these classes and their fields. A new field needs a default, which an old pickle then gets.

from __future__ import annotations

import math
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from typing import TYPE_CHECKING

from . import hints

if TYPE_CHECKING:
    from ._kasuri import Pool

ALL_LAYERS = frozenset(range(32))
"""Every layer. `ALL_LAYERS - {3}` leaves one out."""

FOREVER = 2**32 - 1
"""A number of bounces or of harmless frames that never runs out."""

_FIRST_LAYER = frozenset({0})


class Tile(IntEnum):
    """The tiles that need no definition."""

    EMPTY = 0
    WALL = 1
    CORRIDOR = 2
    """The floor of a corridor. Only a dungeon, and a map that is made from one, has it."""


@dataclass(frozen=True)
class TileKind:
    """A kind of tile, for `TileMap.define`."""

    form: hints.Form
    """A name such as "full", "half max-x max-y" or "one-way min-y", or a list of shapes."""
    _: KW_ONLY
    blocks: hints.Layers = ALL_LAYERS
    one_way_towards: hints.VecLike | None = None
    """Makes it block only what moves in this direction, and comes from outside."""


@dataclass(frozen=True)
class Platformer:
    """The settings that make an actor walk on floors. Gravity and jumping stay the game's."""

    up: hints.VecLike = (0.0, -1.0)
    """The direction against gravity."""
    max_slope: float = math.pi / 4
    """The angle of the steepest floor, in radians, up to 85°."""
    step_height: float = 0.0
    """The highest step that the actor walks up or down."""
    snap_distance: float = 0.0
    """The highest ledge that it walks down without falling."""
    corner_correction: float = 0.0
    """How far a rising actor may step aside to pass the corner of a ceiling."""


@dataclass(frozen=True)
class _Member:
    shape: hints.ShapeLike
    """The shape in local space: its `(0, 0)` is at the position."""
    position: hints.VecLike = (0.0, 0.0)
    _: KW_ONLY
    rotation: hints.RotationLike = 0.0
    layer: int = 0
    user: int = 0
    """The game's own number, such as a kind or an index, in 64 signed bits."""


@dataclass(frozen=True, kw_only=True)
class Collider(_Member):
    """A member of a `World`."""

    mask: hints.Layers = _FIRST_LAYER
    """The layers that it collides with. Two colliders can pair if either one's mask has the other's layer."""
    swept: bool = False
    """Whether it pairs with everything on its path since the last step."""
    one_way_towards: hints.VecLike | None = None
    """Makes it block only the rays and casts that go in this direction."""


@dataclass(frozen=True, kw_only=True)
class _Body(_Member):
    mask: hints.Layers = ALL_LAYERS
    """The layers that it meets. Two bodies meet if each one's mask has the other's layer."""
    enabled: bool = True


@dataclass(frozen=True, kw_only=True)
class _Movable(_Body):
    platformer: Platformer | None = None
    pushes: bool = True
    """Whether it pushes pushable bodies."""
    response: hints.Response = "slide"
    nudge: float = 0.0
    """How far it may step aside to pass a corner."""


@dataclass(frozen=True, kw_only=True)
class Actor(_Movable):
    """A hero or an enemy in a `Space`, which moves and slides. Its shape must be convex."""

    blocked_by_actors: hints.Layers = frozenset()
    """The layers of the actors that block it."""


@dataclass(frozen=True, kw_only=True)
class Pushable(_Movable):
    """A crate or a boulder in a `Space`. It blocks actors, and they push it. Its shape must be convex."""

    blocked_by_actors: hints.Layers = ALL_LAYERS
    """The layers of the actors that block it."""


@dataclass(frozen=True, kw_only=True)
class Solid(_Body):
    """A door, a platform or a crusher in a `Space`. It blocks, pushes and carries actors."""

    one_way_towards: hints.VecLike | None = None
    """Makes it block only what goes in this direction. With y down, `(0, 1)` is a floor to jump through."""


@dataclass(frozen=True, kw_only=True)
class Sensor(_Body):
    """A trigger, a coin or a hit box in a `Space`. It makes events, and never blocks."""


@dataclass(frozen=True)
class Filter:
    """Selects the colliders that a query of a `World` can find."""

    layers: hints.Layers = ALL_LAYERS
    _: KW_ONLY
    exclude: hints.Ints = ()
    """The handles to leave out."""
    matching: hints.Predicate = None
    """A function of a handle. It may read the world, but not change it."""


@dataclass(frozen=True)
class QueryFilter:
    """Selects what a query of a `Space` can find."""

    layers: hints.Layers = ALL_LAYERS
    """The layers of the bodies."""
    _: KW_ONLY
    walls: hints.Layers = ALL_LAYERS
    """Walls are found if they block one of these layers. With `()`, none are."""
    actors: bool | None = None
    """By default actors are found, but block neither the view nor `stop_bullets`."""
    solids: bool = True
    """Whether solids and pushable bodies are found."""
    sensors: bool = False
    exclude: int | None = None
    """A body to leave out, with its attached sensors."""
    matching: hints.Predicate = None
    """A function of a handle. It may read the space, but not change it."""


@dataclass(frozen=True)
class Columns:
    """Vectors as two arrays, such as two `array.array`. Whatever takes an array of vectors takes this too."""

    x: hints.Floats
    y: hints.Floats


@dataclass(frozen=True)
class Swept:
    """A shape in local space that has moved in a straight line in this frame. It hits everything on its path."""

    shape: hints.ShapeLike
    start: hints.VecLike
    end: hints.VecLike
    rotation: hints.RotationLike = 0.0


@dataclass(frozen=True, eq=False)
class Bullets:
    """The game's own arrays, as a list for scans. Each scan reads them again, so they may change in place.

    Results name a bullet by its row. One with a NaN, an infinity or a negative size touches nothing.
    """

    positions: hints.Points
    radius: hints.FloatOrFloats | None = None
    """The radius of all bullets, or of each. For other shapes, give `shapes` in its place."""
    _: KW_ONLY
    previous: hints.Points | None = None
    """The positions in the last frame. With them, no bullet tunnels through a target."""
    alive: hints.Floats | None = None
    """For each bullet, whether it counts."""
    shapes: hints.Shapes | None = None
    """The shape of each kind of bullet, around `(0, 0)` and facing +x."""
    kinds: hints.IntOrInts = 0
    """Indices into `shapes`. A bullet whose kind has no shape touches nothing."""
    rotations: hints.FloatOrFloats = 0.0
    """The angles of the shapes, in radians."""
    margins: hints.Floats | None = None
    """For each bullet, a distance that is added to a scan's margin."""
    owners: hints.Ints | None = None
    """For each row, the id that results have in its place. An owner of several rows is reported once."""


@dataclass(frozen=True, eq=False)
class Laser:
    """A straight or bending laser, from the game's own arrays. `scan` takes a list of them."""

    points: hints.Points
    radii: hints.FloatOrFloats
    _: KW_ONLY
    active: hints.Floats | None = None
    """For each point, whether its link to the next can hit."""
    flat_ends: bool = False
    """Whether it is cut straight at its ends and at its holes."""


@dataclass(frozen=True)
class PoolGroups:
    """The bullets of a pool that are in any of some groups. `Pool.in_groups` makes one."""

    pool: Pool
    groups: hints.Layers


@dataclass(frozen=True)
class Bullet:
    """A bullet of a `Pool`. Rates are per unit of the time that `Pool.advance` gets, and angles are in radians."""

    position: hints.VecLike = (0.0, 0.0)
    radius: float = 0.0
    """For a kind with a shape, the pool sets it."""
    velocity: hints.VecLike = (0.0, 0.0)
    kind: int = 0
    """A number from `Pool.define`. Kind 0 is round."""
    groups: hints.Layers = _FIRST_LAYER
    """The game's own groups, from 0 to 31, such as the owner or the colour."""
    acceleration: float = 0.0
    """Changes the speed. A bullet that slows down stops, and does not reverse."""
    gravity: hints.VecLike = (0.0, 0.0)
    turn_rate: float = 0.0
    homing_rate: float = 0.0
    """The greatest turn towards the nearest homing target."""
    speed_limits: tuple[float, float] = (0.0, 1e9)
    direction: hints.VecLike = (1.0, 0.0)
    """Where it faces while its velocity is zero."""
    lifetime: float | None = None
    harmless_frames: int = 0
    resistant: bool = False
    """Whether it survives `Pool.cancel`."""
    bounces: int = 0
    passes_walls: bool = False
    user: int = 0
    """The game's own number, in 64 signed bits."""
    previous: hints.VecLike | None = None
    """The position before the last advance. Spawning ignores it."""


@dataclass(frozen=True)
class Agent:
    """A round member of a `Crowd`."""

    position: hints.VecLike
    radius: float
    speed: float = 0.0
    """The speed at which `Crowd.seek` and a flow send it, in units per second."""
    weight: float = 1.0
    """Its mass is its weight times its area."""
    pinned: bool = False
    """Whether it stays where it is, whatever pushes it."""
    desired_velocity: hints.VecLike = (0.0, 0.0)
    knockback: hints.VecLike = (0.0, 0.0)
    """The offset by which it has still to be knocked back."""
    user: int = 0
    """The game's own number, in 64 signed bits."""
