"""What calls return. A later release may add fields, so read them by name."""

# The native module passes the fields by position.

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from .hints import Role

if TYPE_CHECKING:
    from ._kasuri import Circle, FloatArray, IntArray, PairArray, PointArray

Vec: TypeAlias = tuple[float, float]


@dataclass
class Gap:
    """The distance between two shapes, and the closest point of each."""

    distance: float
    point_a: Vec
    point_b: Vec


@dataclass
class Contact:
    """How two shapes touch or overlap."""

    depth: float
    """How far the second shape must move along `normal` until it only touches the first."""
    normal: Vec
    """A unit vector from the first shape towards the second."""
    point: Vec

    @property
    def surface_normal(self) -> Vec:
        """The unit vector that points out of the second shape."""
        return (-self.normal[0], -self.normal[1])


@dataclass
class Impact:
    """When and where a moving shape first touches another."""

    time: float
    """A fraction of the motion, from 0 to 1."""
    normal: Vec
    """A unit vector from the moving shape towards the other."""
    point: Vec

    @property
    def surface_normal(self) -> Vec:
        """The unit vector that points out of what was hit."""
        return (-self.normal[0], -self.normal[1])


@dataclass
class BeamPlace:
    """A place along a `Beam`."""

    along: float
    """The distance from the beam's first point."""
    link: int
    """The index of the point before this place."""
    node: Circle
    """The place itself, with the beam's radius there."""


@dataclass(frozen=True)
class Wall:
    """A tile in a cell, or a free-standing wall with its id."""

    tile: int
    cell: tuple[int, int] | None
    id: int | None


Obstacle: TypeAlias = Wall | int
"""A wall, or the handle of a body."""


class _OfObstacle:
    obstacle: Obstacle

    @property
    def handle(self) -> int | None:
        """The body, or `None` for a wall."""
        return None if isinstance(self.obstacle, Wall) else self.obstacle

    @property
    def wall(self) -> Wall | None:
        """The wall, or `None` for a body."""
        return self.obstacle if isinstance(self.obstacle, Wall) else None


@dataclass
class Touch(Impact, _OfObstacle):
    """A wall or a body that has blocked a move, a ray or a cast."""

    obstacle: Obstacle


@dataclass
class NearestObstacle(_OfObstacle):
    """The nearest wall or body, and its closest point."""

    obstacle: Obstacle
    distance: float
    point: Vec


@dataclass
class Line(_OfObstacle):
    """One segment of an outline, for debug drawing."""

    a: Vec
    b: Vec
    role: Role
    is_one_way: bool
    obstacle: Obstacle


@dataclass
class BodyPair:
    """Two bodies that touch, with their user values. An actor comes first, and a sensor last."""

    a: int
    b: int
    user_a: int
    user_b: int

    def other(self, handle: int) -> tuple[int, int] | None:
        """If the pair has this body, the other one and its user value."""
        if handle == self.a:
            return self.b, self.user_b
        return (self.a, self.user_a) if handle == self.b else None

    def between(self, first: int, second: int) -> tuple[int, int] | None:
        """If the bodies have these user values, their handles in the same order."""
        if (self.user_a, self.user_b) == (first, second):
            return self.a, self.b
        return (self.b, self.a) if (self.user_b, self.user_a) == (first, second) else None


@dataclass
class WallPair:
    """A body with its user value, and a wall that has blocked it."""

    body: int
    user: int
    wall: Wall


@dataclass
class Crush:
    """A body that a moving solid could not push any further."""

    body: int
    user: int
    solid: int
    against: Obstacle


@dataclass
class SolidMovement:
    """The result of `Space.move_solid`."""

    position: Vec
    left: Vec
    """The part of the motion that would have crushed a body."""
    crushed: Crush | None


@dataclass
class Movements:
    """The results of `Space.move_and_slide_all`, with a row for each actor. `Movement` explains them."""

    positions: PointArray
    left: PointArray
    onward: PointArray
    is_on_floor: IntArray
    """1 or 0."""


@dataclass
class Touches:
    """The first obstacle of each bullet that has hit one, in rows."""

    bullets: IntArray
    handles: IntArray
    """The body, or 0 for a wall."""
    tiles: IntArray
    """The wall's tile, or -1 for a body."""
    times: FloatArray
    normals: PointArray
    points: PointArray

    def __len__(self) -> int:
        return len(self.bullets)


@dataclass
class Hit(Impact):
    """The collider of a `World` that a ray or a cast hits."""

    handle: int


@dataclass
class Nearest:
    """The nearest collider of a `World`, and its closest point."""

    handle: int
    distance: float
    point: Vec


@dataclass
class Contacts:
    """The pairs of a `World`, each with its `Contact`, in rows."""

    pairs: PairArray
    depths: FloatArray
    normals: PointArray
    points: PointArray

    def __len__(self) -> int:
        return len(self.pairs)


@dataclass
class Impacts:
    """The pairs that have a swept collider, each with its first `Impact`, in rows."""

    pairs: PairArray
    times: FloatArray
    normals: PointArray
    points: PointArray

    def __len__(self) -> int:
        return len(self.pairs)


@dataclass
class Events:
    """The events of one `World.step`."""

    pairs: PairArray
    """All pairs that touch in this frame."""
    began: PairArray
    ended: PairArray
    impacts: Impacts


@dataclass
class Approach:
    """Where a bullet that grazes is closest to the target, for a score or a spark."""

    bullet: int
    distance: float
    time: float
    point: Vec
    target_point: Vec


@dataclass
class Scanned:
    """The results of a `scan`. A bullet is its row, its owner, or its id in a pool or a crowd."""

    hits: IntArray
    """The bullets that hit, sorted."""
    times: FloatArray
    """For each hit, the fraction of the frame at the first touch. It is 0 unless something is swept."""
    grazes: IntArray
    """The bullets that come within the margin but do not hit, sorted."""
    approaches: list[Approach]
    """One for each graze, if the scan asked for them."""

    def __bool__(self) -> bool:
        """Whether any bullet hits."""
        return len(self.hits) > 0


@dataclass
class ShotHits:
    """The hits of a `Crossfire`, in rows. Iterating gives `(shot, target)`."""

    shots: IntArray
    targets: IntArray
    times: FloatArray

    def __len__(self) -> int:
        return len(self.shots)

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return zip(self.shots, self.targets, strict=True)


@dataclass
class Removed:
    """The bullets that a pool has removed, in rows."""

    ids: IntArray
    positions: PointArray
    kinds: IntArray
    users: IntArray

    def __len__(self) -> int:
        return len(self.ids)


@dataclass
class Instances:
    """What is needed to draw a pool's bullets, in rows."""

    positions: PointArray
    directions: PointArray
    """The cosine and the sine of each bullet's facing."""
    radii: FloatArray
    kinds: IntArray

    def __len__(self) -> int:
        return len(self.positions)


@dataclass
class AgentHit(Impact):
    """The agent that a ray or a cast hits."""

    agent: int


@dataclass
class NearestAgent:
    """The nearest agent, the distance to its rim, and its centre."""

    agent: int
    distance: float
    position: Vec
