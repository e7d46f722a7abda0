"""Runs the manual's examples, and plays the example games without a window."""

import os
import re
import runpy
from pathlib import Path

import pytest

MANUAL = (Path(__file__).parents[3] / "docs/python.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("code", re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), ids=lambda _: "example")
def test_an_example_of_the_manual_runs(code, top, monkeypatch):
    for package in re.findall(r"^import (numpy|pygame)", code, re.MULTILINE):
        pytest.importorskip(package)
    monkeypatch.chdir(top)
    assert "assert " in code
    exec(code, {})


@pytest.fixture
def example(pygame, top, monkeypatch, tmp_path):
    """Loads a game, and first runs its own main loop for a frame. Returns it, and a function that saves its picture."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")

    def load(name):
        module = runpy.run_path(top / f"bindings/python/examples/{name}.py")
        monkeypatch.setattr(pygame.event, "get", iter([[], [pygame.Event(pygame.QUIT)]]).__next__)
        module["main"]()

        def save(game):
            screen = pygame.display.get_surface()
            game.draw(screen, pygame.Font(size=22))
            pygame.image.save(screen, Path(os.environ.get("KASURI_PICTURES", tmp_path)) / f"{name}.png")

        return module["Game"], save

    yield load
    pygame.quit()


def test_the_shooter_plays(example, pygame):
    make, save = example("shooter")
    game = make()
    for frame in range(600):
        game.update(pygame.Vector2(1 if (frame + 40) // 80 % 2 else -1, 0), bombs=frame == 300)
    save(game)
    assert min(game.grazes, game.misses, game.damage) > 0
    assert 300 < len(game.pool) < 2000


def test_the_dungeon_plays(example, pygame):
    make, save = example("dungeon")
    game = make(seed=7)
    coins, horde, field = len(game.coins), len(game.horde), type(game.field)(2000, radius=6)
    for frame in range(330):
        flow = field.update(game.space.walls, game.space.positions(game.coins))
        game.update(pygame.Vector2(flow.direction(game.space.position(game.hero))), blasts=frame % 20 == 0)
    save(game)
    assert len(game.coins) < coins
    assert 0 < len(game.horde) < horde
