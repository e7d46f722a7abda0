import math

import pytest

import kasuri as k

SHAPES = [
    k.Point((0, 0)),
    k.Circle((0, 0), 2),
    k.Aabb((-2, -1), (2, 1)),
    k.Obb((0, 0), (2, 1), 0.5),
    k.Segment((-2, 0), (2, 0)),
    k.Capsule((-1, 0), (1, 0), 1),
    k.Polygon([(-2, -2), (2, -2), (0, 1), (2, 2), (-2, 2)]),
    k.Ellipse((0, 0), (2, 1), 0.5),
    k.Sector((0, 0), 2, 0.5, 1),
    k.Beam([(-2, 0), (0, 0), (2, 1)], [1, 1, 0.5], harmless_ends=(0.5, 0)),
]


@pytest.mark.parametrize("a", SHAPES, ids=lambda shape: type(shape).__name__)
def test_all_queries_agree_for_each_pair_of_shapes(a):
    for b in SHAPES:
        far = b.placed((20, 0))
        assert type(far) is type(b)
        assert (k.overlaps(a, b), k.distance(a, b).distance, k.contact(a, b).depth >= 0) == (True, 0, True)
        assert (k.overlaps(a, far), k.penetrates(a, far), k.contact(a, far)) == (False, False, None)
        assert 14 < k.distance(a, far).distance <= 20
        assert 0.35 < k.cast(a, (40, 0), far).time <= 0.5
        assert k.cast(a, (40, 0), far, (40, 0)) is None


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
def test_a_repr_makes_the_same_shape(shape):
    again = eval(repr(shape), vars(k).copy())
    assert type(again) is type(shape)
    assert again.bounds.rect == pytest.approx(shape.bounds.rect)


def test_results_have_their_fields_in_the_right_places():
    wall, hero = k.Aabb((0, 0), (16, 16)), k.Circle((20, 8), 6)
    assert k.contact(wall, hero) == k.Contact(depth=2, normal=(1, 0), point=(16, 8))
    assert k.contact(wall, hero).surface_normal == (-1, 0)
    assert k.distance(wall, (19, 8)) == k.Gap(distance=3, point_a=(16, 8), point_b=(19, 8))
    assert k.cast((32, 8), (-32, 0), wall) == k.Impact(time=0.5, normal=(-1, 0), point=(16, 8))


def test_touching_is_a_hit_but_no_penetration():
    a, b = k.Circle((0, 0), 2), k.Circle((3, 4), 3)
    assert (k.overlaps(a, b), k.penetrates(a, b)) == (True, False)


def test_shapes_give_back_their_numbers():
    point, circle, aabb, obb, segment, capsule, polygon, ellipse, sector, beam = SHAPES
    assert (point.at, circle.center, circle.radius) == ((0, 0), (0, 0), 2)
    assert (aabb.min, aabb.max, aabb.center, aabb.size) == ((-2, -1), (2, 1), (0, 0), (4, 2))
    assert aabb == k.Aabb.from_center((0, 0), (2, 1)) != circle
    assert (obb.center, obb.half_size, len(obb.corners), obb.rotation) == ((0, 0), (2, 1), 4, k.Rotation(0.5))
    assert (segment.a, segment.b, capsule.a, capsule.b, capsule.radius) == ((-2, 0), (2, 0), (-1, 0), (1, 0), 1)
    assert (polygon.points[2], len(polygon.triangles)) == ((0, 1), 3)
    assert (ellipse.center, ellipse.radii, ellipse.rotation.radians) == ((0, 0), (2, 1), pytest.approx(0.5))
    assert (sector.center, sector.radius, sector.rotation, sector.spread) == ((0, 0), 2, k.Rotation(0.5), 1)
    assert (beam.points[2], list(beam.radii), beam.harmless_ends) == ((2, 1), [1, 1, 0.5], (0.5, 0))


def test_a_quarter_turn_in_degrees_is_exact():
    assert k.Point((5, 0)).placed((0, 0), k.Rotation.from_degrees(90)) == k.Point((0, 5))
    assert k.Rotation.towards((0, 3)).direction == (0, 1)
    assert isinstance(k.Aabb((0, 0), (1, 1)).placed((0, 0), math.pi / 4), k.Obb)


def test_a_beam_finds_places_along_itself():
    beam = k.Beam([(0, 0), (20, 0), (100, 0)], 2)
    place = beam.first_hit((40, -9, 5, 18))
    assert (place.along, place.link, place.node.radius) == (pytest.approx(38, abs=1e-3), 1, 2)
    assert beam.nearest((10, 7)).node.center == (10, 0)
    assert beam.first_hit((0, 50)) is None


def test_a_rect_with_a_negative_size_extends_the_other_way():
    assert k.distance((10, 10, -4, -4), (0, 8)).distance == 6


def test_pygames_vectors_and_rects_are_shapes(pygame):
    assert k.distance(pygame.Rect(0, 0, 10, 10), k.Circle(pygame.Vector2(15, 5), 2)).distance == 3
    assert k.distance(pygame.FRect(0.5, 0, 1, 1), pygame.Vector2(2, 0)).distance == 0.5
    assert pygame.Rect(k.Circle((5, 5), 2).bounds) == (3, 3, 4, 4)
