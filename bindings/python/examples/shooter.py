"""A bullet-hell shooter. The arrow keys move, and space is a bomb. Graze the bullets to score."""

import math

import pygame

import kasuri

WIDTH, HEIGHT = 480, 640
HOSTILE, FRIENDLY = {0}, {1}  # the groups of bullets
GRAZE_MARGIN = 22


class Game:
    def __init__(self) -> None:
        self.pool, self.crossfire = kasuri.Pool(), kasuri.Crossfire()
        self.rice = self.pool.define(kasuri.Ellipse((0, 0), (7, 2.5)))
        self.needle = self.pool.define(kasuri.Capsule((-7, 0), (7, 0), 1))
        self.player, self.boss = pygame.Vector2(WIDTH / 2, 540), pygame.Vector2(WIDTH / 2, 140)
        self.frame = self.grazes = self.misses = self.damage = 0

    def update(self, heading: pygame.Vector2, bombs: bool) -> None:
        self.frame += 1
        start = self.player.copy()
        self.player.x = pygame.math.clamp(start.x + 3 * heading.x, 0, WIDTH)
        self.player.y = pygame.math.clamp(start.y + 3 * heading.y, 0, HEIGHT)
        self.boss.x = WIDTH / 2 + 110 * math.sin(self.frame / 70)

        self.pool.advance()
        self.shoot()
        if bombs:
            self.pool.cancel(kasuri.Circle(self.player, 120), HOSTILE)

        hitbox = kasuri.Swept(kasuri.Circle((0, 0), 2), start, self.player)
        scanned = kasuri.scan(hitbox, GRAZE_MARGIN, self.pool.in_groups(HOSTILE))
        self.grazes += len(self.pool.count_grazes(0, scanned.grazes))
        if scanned.hits:
            self.misses += 1
            self.pool.cancel(kasuri.Circle(self.player, 60), HOSTILE)

        hits = self.crossfire.first_hits(self.pool.in_groups(FRIENDLY), [kasuri.Circle(self.boss, 26)])
        self.damage += len(hits)
        self.pool.remove_all(hits.shots)
        self.pool.cull((0, 0, WIDTH, HEIGHT))

    def shoot(self) -> None:
        boss, turned = self.boss, pygame.Vector2(1, 0).rotate(self.frame * 1.3)
        if self.frame % 7 == 0:
            curl = kasuri.Bullet(boss, kind=self.rice, velocity=turned * 1.8, turn_rate=0.003, groups=HOSTILE)
            self.pool.spawn_ring(curl, 24)
        if self.frame % 45 == 0:
            aim = kasuri.Rotation.towards(self.player - boss).direction
            self.pool.spawn_fan(kasuri.Bullet(boss, 6, aim, acceleration=0.02, groups=HOSTILE), 8, spread=1.1)
        if self.frame % 6 == 0:
            self.pool.set_homing_targets([boss])
            shot = kasuri.Bullet(self.player, kind=self.needle, velocity=(0, -9), homing_rate=0.03, groups=FRIENDLY)
            self.pool.spawn_fan(shot, 2, spread=0.7)

    def draw(self, screen: pygame.Surface, font: pygame.Font) -> None:
        screen.fill("#12101f")
        pygame.draw.circle(screen, "#b55088", self.boss, 26)
        drawn = self.pool.instances()
        for (x, y), (cos, sin), kind in zip(drawn.positions, drawn.directions, drawn.kinds, strict=True):
            if kind == 0:
                pygame.draw.circle(screen, "#feae34", (x, y), 6)
            else:
                colour, width = ("#f6757a", 4) if kind == self.rice else ("#2ce8f5", 2)
                pygame.draw.line(screen, colour, (x - 7 * cos, y - 7 * sin), (x + 7 * cos, y + 7 * sin), width)
        pygame.draw.circle(screen, "#5a6988", self.player, 2 + GRAZE_MARGIN, width=1)
        pygame.draw.circle(screen, "white", self.player, 3)
        score = f"graze {self.grazes}   miss {self.misses}   damage {self.damage}   bullets {len(self.pool)}"
        screen.blit(font.render(score, True, "white", "#12101f"), (8, 8))


def main() -> None:
    pygame.init()
    screen, clock, font = pygame.display.set_mode((WIDTH, HEIGHT)), pygame.Clock(), pygame.Font(size=22)
    game = Game()
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        heading = pygame.Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
        game.update(heading, bombs=pygame.key.get_just_pressed()[pygame.K_SPACE])
        game.draw(screen, font)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
