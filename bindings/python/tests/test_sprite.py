"""Compares `kasuri.sprite` with pygame itself, on twin scenes from one seed."""

import math
import random

import pytest

pygame = pytest.importorskip("pygame")
from kasuri import sprite as ours  # noqa: E402

theirs = pygame.sprite
IS_CE = getattr(pygame, "IS_CE", False)
FRect = pygame.FRect if IS_CE else pygame.Rect


def small(rng):
    return pygame.Rect(rng.randint(-20, 20), rng.randint(-20, 20), rng.randint(-8, 8), rng.randint(-8, 8))


def fractional(rng):
    return FRect(*(rng.randint(-limit, limit) / 4 for limit in (40, 40, 20, 20)))


def far(rng):
    origin, kind = rng.choice([2**24, -(2**27), 999_999_900]), rng.choice([pygame.Rect, FRect])
    return kind(origin + rng.randint(0, 200), rng.randint(0, 20), rng.randint(-40, 40), 9)


def overflowing(rng):
    numbers = [0, 5, -5, 2**31 - 3, -(2**31) + 3, 2**30, 10**9]
    return pygame.Rect(*rng.choices(numbers, k=4))


def not_finite(rng):
    return FRect(*rng.choices([0, 3, -3, 9, math.inf, -math.inf, math.nan, 1e30], k=4))


class Aura(pygame.Rect):
    def colliderect(self, other):
        return super().colliderect(other) or other[2] == 5


def mixed(rng):
    return rng.choice([small, fractional, fractional, lambda rng: Aura(small(rng))])(rng)


class Plain(theirs.Sprite):
    def __init__(self, scene, *groups):
        super().__init__(*groups)
        self.scene, self.number, rng = scene, len(scene.sprites), scene.rng
        scene.sprites.append(self)
        self.rect = scene.make_rect(rng)
        self.image = pygame.Surface((rng.randint(1, 9), rng.randint(1, 9)))
        if rng.random() < 0.5:
            self.radius = rng.uniform(-2, 6)
            self.mask = pygame.mask.Mask((rng.randint(1, 12), rng.randint(1, 12)), fill=True)


class Unruly(Plain):
    """Its `kill` may survive, split, move, or take another sprite along."""

    def kill(self):
        scene = self.scene
        scene.kills.append(self.number)
        match scene.rng.randrange(5):
            case 0:
                return
            case 1:
                Plain(scene, *self.groups())
            case 2:
                scene.rng.choice(scene.sprites).rect = scene.make_rect(scene.rng)
            case 3:
                theirs.Sprite.kill(scene.rng.choice(scene.sprites))
        super().kill()


class Scene:
    def __init__(self, seed, make_rect):
        self.rng, self.make_rect, self.sprites, self.kills = random.Random(seed), make_rect, [], []
        self.a, self.b = theirs.Group(), self.rng.choice([theirs.Group, theirs.LayeredUpdates])()
        kinds = self.rng.choice([[Plain], [Plain, Unruly]])
        for _ in range(self.rng.choice([0, 3, 20, 80])):
            self.rng.choice(kinds)(self, *self.rng.choice([[self.a], [self.b], [self.a, self.b]]))
        lists = [(list(self.a), list(self.b))] if IS_CE else []
        self.a, self.b = self.rng.choice([(self.a, self.b)] * 3 + [(self.a, self.a), *lists])

    def outcome(self, found):
        numbered = [(key.number, [hit.number for hit in hits]) for key, hits in found.items()]
        return numbered, self.kills, [(it.alive(), getattr(it, "radius", None)) for it in self.sprites if numbered]


def compare(run, make_rect, seeds):
    hits = 0
    for seed in seeds:
        expected, actual = (Scene(seed, make_rect) for _ in range(2))
        outcome = expected.outcome(run(theirs, expected, seed))
        assert actual.outcome(run(ours, actual, seed)) == outcome, f"seed {seed}"
        hits += sum(len(found) for _, found in outcome[0])
    assert hits > len(seeds) / 4


TESTS = [None, theirs.collide_rect, theirs.collide_circle, theirs.collide_mask, theirs.collide_rect_ratio(3)]
CASES = [(None, make_rect) for make_rect in (far, overflowing, mixed, *[not_finite] * IS_CE)]
CASES += [(collided, make_rect) for collided in TESTS for make_rect in (small, fractional)]
CASES += [(theirs.collide_circle, far), (theirs.collide_mask, far)]


@pytest.mark.parametrize(("collided", "make_rect"), CASES)
def test_groupcollide_is_pygames(collided, make_rect):
    def run(module, scene, seed):
        return module.groupcollide(scene.a, scene.b, seed % 2 == 1, seed % 4 >= 2, collided)

    compare(run, make_rect, range(160))


@pytest.mark.parametrize("collided", TESTS)
def test_spritecollide_is_pygames(collided):
    def run(module, scene, seed):
        sprite = Plain(scene)
        return {sprite: module.spritecollide(sprite, scene.b, seed % 2 == 1, collided)}

    compare(run, small, range(160))


def test_rects_that_share_an_edge_do_not_collide():
    row = [theirs.Sprite() for _ in range(9)]
    for index, sprite in enumerate(row):
        sprite.rect = pygame.Rect(10 * index, 0, 10, 10)
    assert ours.groupcollide(row, row, False, False) == {sprite: [sprite] for sprite in row}


def test_large_groups_are_searched_in_batches(monkeypatch):
    monkeypatch.setattr(ours, "_MAX_PAIRS", 100)
    compare(lambda module, scene, seed: module.groupcollide(scene.a, scene.b, False, seed % 2), small, range(60))
