"""Faster twins of pygame's sprite collisions, with the same arguments, results, order and kills.

Kasuri's broad phase finds the pairs that are close, and pygame's own test decides each of them. So rects that only
share an edge do not collide here, although touching is a hit in the rest of Kasuri.

It speeds up the default test, `collide_rect`, `collide_circle` and `collide_mask`. Any other `collided` may hit at any
distance, so it is passed on to pygame.
"""

import math
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias, TypeVar

import pygame
from pygame import sprite as _pygame

from ._kasuri import _RectIndex

__all__ = ["groupcollide", "spritecollide"]

_A = TypeVar("_A")
_B = TypeVar("_B")
_Bounds: TypeAlias = Callable[[list[Any]], list[Any]]
_Found: TypeAlias = dict[Any, list[Any]]
_Collided: TypeAlias = Callable[[Any, Any], object]

# One search covers at most this many pairs, which bounds its memory even if all of them collide.
_MAX_PAIRS = 1 << 22
# With fewer sprites in the first group, reading all rects takes longer than pygame's loop.
_MIN_SPRITES = 4
# Only pygame-ce has `FRect`.
_RECT_TESTS = {pygame.Rect.colliderect, getattr(pygame, "FRect", pygame.Rect).colliderect}
_plain_loop: Callable[..., list[Any]] = _pygame.spritecollide
# pygame-ce kills the sprites of the first group at the end, and pygame right after each one's test.
_KILLS_AT_ONCE = not getattr(pygame, "IS_CE", False)


class _Kills(NamedTuple):
    """What is killed right after a sprite has hit something."""

    sprite: bool
    hits: bool

    def victims(self, sprite: Any, hits: list[Any]) -> list[Any]:
        return hits * self.hits + [sprite] * self.sprite


def _rects(sprites: list[Any]) -> list[Any]:
    rects = [sprite.rect for sprite in sprites]
    # A class with a test of its own may hit anything. The index takes `None` for a candidate of every rect.
    custom = {kind for kind in set(map(type, rects)) if getattr(kind, "colliderect", None) not in _RECT_TESTS}
    return [None if type(rect) in custom else rect for rect in rects] if custom else rects


def _circles(sprites: list[Any]) -> list[Any]:
    boxes = []
    for sprite in sprites:
        rect = sprite.rect
        radius = abs(sprite.radius) if hasattr(sprite, "radius") else math.hypot(*rect.size) / 2
        boxes.append((rect.centerx - radius, rect.centery - radius, 2 * radius, 2 * radius))
    return boxes


def _mark_tested(sprites: list[Any], collided: _Collided | None) -> None:
    """Has the side effect of pygame's loop: a sprite keeps the radius of its first test as a circle."""
    if collided is _pygame.collide_circle:
        for sprite in sprites:
            if not hasattr(sprite, "radius"):
                collided(sprite, sprite)


def _masks(sprites: list[Any]) -> list[Any]:
    boxes = []
    for sprite in sprites:
        # A mask starts at its rect's corner, but may be larger. The margin covers the truncation of an offset.
        width, height = (sprite.mask if hasattr(sprite, "mask") else sprite.image).get_size()
        rect = sprite.rect
        boxes.append((rect[0] - 1, rect[1] - 1, width + 2, height + 2))
    return boxes


def _bounds_for(collided: _Collided | None) -> _Bounds | None:
    if collided is None or collided is _pygame.collide_rect:
        return _rects
    if collided is _pygame.collide_circle:
        return _circles
    return _masks if collided is _pygame.collide_mask else None


def _has_own_kill(sprite: Any) -> bool:
    return getattr(sprite.kill, "__module__", None) != _pygame.__name__


def _one_by_one(sprites: list[Any], group: Iterable[Any], kills: _Kills, collided: _Collided | None) -> _Found:
    """The loop of pygame itself."""
    found = {}
    for sprite in sprites:
        if hits := _plain_loop(sprite, group, kills.hits, collided):
            found[sprite] = hits
            if kills.sprite:
                sprite.kill()
    return found


def _search(
    sprites: list[Any], group: Iterable[Any], kills: _Kills, collided: _Collided | None, bounds: _Bounds
) -> _Found:
    """Has the results and the effects of `_one_by_one`."""
    found: _Found = {}
    start, window, handed_over = 0, len(sprites), 1
    index, others, killed = None, list[Any](), set[int]()
    while start < len(sprites):
        if index is None:
            others, killed = list(group), set()
            if not others:
                break
            index = _RectIndex(bounds(others))
        batch = sprites[start : start + max(1, min(window, _MAX_PAIRS // len(others)))]
        done = len(batch)
        for row, candidates in index.candidates(bounds(batch)):
            sprite = batch[row]
            near = [others[column] for column in candidates]
            if killed:
                near = [other for other in near if id(other) not in killed or other in group]
            at_risk = near and kills.victims(sprite, near)
            if at_risk and (any(map(_has_own_kill, at_risk)) or len(killed) + len(at_risk) >= len(others)):
                done = row
                break
            if collided is None:
                test = sprite.rect.colliderect
                hits = [other for other in near if test(other.rect)]
            else:
                hits = [other for other in near if collided(sprite, other)]
            if hits:
                found[sprite] = hits
                for victim in kills.victims(sprite, hits):
                    killed.add(id(victim))
                    victim.kill()
        if done > 0:
            _mark_tested(batch[:done] + others, collided)
        if done < len(batch):
            # The game's own `kill` may add, remove or move sprites, and the last kill empties the group. So pygame
            # takes this sprite, and all are read again. While such kills follow each other closely, it takes ever more.
            handed_over = 2 * handed_over if done < _MIN_SPRITES else 1
            found |= _one_by_one(sprites[start + done : start + done + handed_over], group, kills, collided)
            index, done = None, done + handed_over
        # After such a kill, another is likely, and the rest of a long batch would be searched for nothing.
        start, window = start + done, 2 * done + _MIN_SPRITES
    return found


def groupcollide(
    groupa: Iterable[_A],
    groupb: Iterable[_B],
    dokilla: bool,
    dokillb: bool,
    collided: Callable[[_A, _B], object] | None = None,
) -> dict[_A, list[_B]]:
    """Maps each sprite of `groupa` that collides to the sprites of `groupb` that it collides with."""
    sprites: list[Any] = list(groupa)
    bounds, kills = _bounds_for(collided), _Kills(bool(dokilla) and _KILLS_AT_ONCE, bool(dokillb))
    if bounds is None or (bounds is _rects and len(sprites) < _MIN_SPRITES):
        found = _one_by_one(sprites, groupb, kills, collided)
    else:
        found = _search(sprites, groupb, kills, collided, bounds)
    if dokilla and not _KILLS_AT_ONCE:
        for sprite in found:
            sprite.kill()
    return found


def spritecollide(
    sprite: _A, group: Iterable[_B], dokill: bool, collided: Callable[[_A, _B], object] | None = None
) -> list[_B]:
    """The sprites of a group that collide with one sprite.

    For rects this is pygame's own loop, which costs no more than reading them. Prefer one `groupcollide` to many calls.
    """
    bounds = _bounds_for(collided)
    if bounds is None or bounds is _rects:
        return _plain_loop(sprite, group, dokill, collided)
    return _search([sprite], group, _Kills(False, bool(dokill)), collided, bounds).get(sprite, [])
