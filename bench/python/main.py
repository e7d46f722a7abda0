"""Compares Kasuri from Python with its peers, with the cost of crossing into Rust included.

Its argument is the program that is built from `bench/scripts/pool.rs`.
"""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pygame

import kasuri
from kasuri import sprite

ROUNDS = 5
POOLED_BULLETS, WARM_UP_STEPS, TIMED_STEPS = 100_000, 100, 1000


def milliseconds(work: Callable[[], object]) -> float:
    """The median time of as many calls as fit into 0.1 s."""
    times: list[float] = []
    while sum(times) < 0.1:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def report(title: str, measures: dict[str, Callable[[], float]]) -> None:
    """The contestants take turns, and each one's best round counts. The ratios are to the first."""
    rounds = [[measure() for measure in measures.values()] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    print(f"\n{title}")
    for name, taken in zip(measures, best, strict=True):
        print(f"  {name:<44}{taken:>10.3f} ms{taken / best[0]:>9.2f} x")


def compare(title: str, contestants: dict[str, Callable[[], object]]) -> None:
    first, *others = (work() for work in contestants.values())
    if any(other != first for other in others):
        sys.exit(f"{title}: the results differ")
    report(title, {name: partial(milliseconds, work) for name, work in contestants.items()})


def group(rng: random.Random, count: int, side: int) -> "pygame.sprite.Group[Any]":
    image, sprites = pygame.Surface((side, side), pygame.SRCALPHA), pygame.sprite.Group[Any]()
    pygame.draw.circle(image, "white", (side / 2, side / 2), side / 2)
    for _ in range(count):
        member: Any = pygame.sprite.Sprite(sprites)
        member.rect = pygame.Rect(rng.randrange(1920), rng.randrange(1080), side, side)
        member.image, member.mask, member.radius = image, pygame.mask.from_surface(image), side / 2
    return sprites


def sprites() -> None:
    rng = random.Random(1)
    shots, enemies = group(rng, 2000, 8), group(rng, 500, 32)

    def by_lists() -> dict[Any, list[Any]]:
        targets = enemies.sprites()
        rects = [enemy.rect for enemy in targets]
        return {shot: [targets[index] for index in hits] for shot in shots if (hits := shot.rect.collidelistall(rects))}

    for collided in (None, pygame.sprite.collide_circle, pygame.sprite.collide_mask):
        contestants: dict[str, Callable[[], object]] = {
            f"{module.__name__}.groupcollide": partial(module.groupcollide, shots, enemies, False, False, collided)
            for module in (sprite, pygame.sprite)
        }
        peers = {} if collided else {"a loop of Rect.collidelistall": by_lists}
        compare(f"2,000 by 500 sprites, {collided.__name__ if collided else 'rects'}", contestants | peers)

    for collided in (None, pygame.sprite.collide_circle, pygame.sprite.collide_mask):
        contestants = {
            f"{module.__name__}.spritecollide": partial(
                module.spritecollide, enemies.sprites()[0], shots, False, collided
            )
            for module in (sprite, pygame.sprite)
        }
        compare(f"1 by 2,000 sprites, {collided.__name__ if collided else 'rects'}", contestants)


def arrays() -> None:
    positions = np.random.default_rng(1).integers(0, (1920, 1080), (100_000, 2)).astype(np.float32)
    x, y = positions.T.copy()
    player = kasuri.Circle((960, 900), 3)

    def by_kasuri(bullets: kasuri.Bullets) -> tuple[list[int], list[int]]:
        scanned = kasuri.scan(player, 20, bullets)
        return scanned.hits.tolist(), scanned.grazes.tolist()

    def by_numpy() -> tuple[list[int], list[int]]:
        squares = (x - 960) ** 2 + (y - 900) ** 2
        near = np.flatnonzero(squares <= 27**2)
        is_hit = squares[near] <= 7**2
        return near[is_hit].tolist(), near[~is_hit].tolist()

    compare(
        "Hit and graze of 100,000 bullets in the game's arrays",
        {
            "kasuri.scan, float32 columns": partial(by_kasuri, kasuri.Bullets(kasuri.Columns(x, y), 4)),
            "kasuri.scan, float32 rows": partial(by_kasuri, kasuri.Bullets(positions, 4)),
            "kasuri.scan, float64 rows": partial(by_kasuri, kasuri.Bullets(positions.astype(np.float64), 4)),
            "numpy, float32 columns": by_numpy,
        },
    )


def pool_step() -> float:
    """The scene of `bench/scripts/pool.rs`."""
    state = 1

    def below(limit: int) -> int:
        nonlocal state
        state = (state * 1_664_525 + 1_013_904_223) % 2**32
        return (state >> 16) % limit

    pool, player, screen, times = kasuri.Pool(), kasuri.Circle((960, 900), 3), kasuri.Aabb((0, 0), (1920, 1080)), []
    for _ in range(WARM_UP_STEPS + TIMED_STEPS):
        rows = [((below(1920), below(1080)), (below(9) - 4, below(9) - 4)) for _ in range(POOLED_BULLETS - len(pool))]
        pool.spawn_all(kasuri.Bullet(radius=4), [row[0] for row in rows], [row[1] for row in rows])
        start = time.perf_counter()
        pool.advance(1)
        kasuri.scan(player, 20, pool)
        pool.cull(screen)
        times.append(time.perf_counter() - start)
    return statistics.median(times[WARM_UP_STEPS:]) * 1e3


if __name__ == "__main__":
    sprites()
    arrays()
    report(
        "A step of 100,000 pooled bullets: advance, scan and cull",
        {"Rust": lambda: float(subprocess.check_output(sys.argv[1])), "Python": pool_step},
    )
