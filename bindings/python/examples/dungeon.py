"""A generated dungeon with torch light and a horde. The arrow keys move, and space blasts the horde back."""

import pygame

import kasuri

TILE, CELLS = 16, (50, 36)
COIN = 1  # a body's user value


class Game:
    def __init__(self, seed: int) -> None:
        self.dungeon = kasuri.Rooms(room_size=(6, 11), corridor_width=2).generate(seed, CELLS)
        self.space, self.horde = self.dungeon.to_space(), kasuri.Crowd()
        self.field = kasuri.FlowField(2000, radius=4)
        start, *others = (self.dungeon.center_of(room.center) for room in self.dungeon.rooms())
        self.hero = self.space.insert(kasuri.Actor(kasuri.Circle((0, 0), 6), start))
        self.coins = set(self.space.insert_all(kasuri.Sensor(kasuri.Circle((0, 0), 4), user=COIN), others))
        # Each agent's user value is its health.
        self.horde.spawn_all(kasuri.Agent((0, 0), 4, speed=40, user=2), others * 20)

    def update(self, heading: pygame.Vector2, blasts: bool) -> None:
        hero = pygame.Vector2(self.space.move_and_slide(self.hero, heading * 2).position)
        for pair in self.space.step().began:
            if pair.user_b == COIN:
                self.space.remove(pair.b)
                self.coins.remove(pair.b)
        if blasts:
            self.blast(hero)
        self.field.update(self.space.walls, [hero]).steer(self.horde)
        self.horde.step(self.space, 1 / 60)

    def blast(self, hero: pygame.Vector2) -> None:
        for agent in self.horde.overlapping(kasuri.Circle(hero, 40)):
            position = self.horde.position(agent)
            if self.space.line_of_sight(hero, position):
                self.horde.knock_back(agent, (position - hero) * 2)
                self.horde.set_user(agent, self.horde.user(agent) - 1)
                if self.horde.user(agent) == 0:
                    self.horde.remove(agent)

    def draw(self, screen: pygame.Surface, font: pygame.Font) -> None:
        screen.fill("#262b44")
        hero = self.space.position(self.hero)
        light = self.space.visibility_polygon(kasuri.Circle(hero, 170))
        pygame.draw.polygon(screen, "#73583f", light.tolist())
        for index, tile in enumerate(self.dungeon.cells()):
            if tile == kasuri.Tile.WALL:
                row, column = divmod(index, CELLS[0])
                screen.fill("#0e0c18", (column * TILE, row * TILE, TILE, TILE))
        for position in self.space.positions(self.coins):
            pygame.draw.circle(screen, "#fee761", position, 4)
        for position, health in zip(self.horde.positions(), self.horde.users(), strict=True):
            pygame.draw.circle(screen, "#63c74d" if health > 1 else "#e43b44", position, 4)
        pygame.draw.circle(screen, "white", hero, 6)
        screen.blit(font.render(f"coins left {len(self.coins)}   horde {len(self.horde)}", True, "white"), (8, 1))


def main() -> None:
    pygame.init()
    screen, clock = pygame.display.set_mode((CELLS[0] * TILE, CELLS[1] * TILE)), pygame.Clock()
    game, font = Game(seed=7), pygame.Font(size=22)
    while not any(event.type == pygame.QUIT for event in pygame.event.get()):
        keys = pygame.key.get_pressed()
        heading = pygame.Vector2(keys[pygame.K_RIGHT] - keys[pygame.K_LEFT], keys[pygame.K_DOWN] - keys[pygame.K_UP])
        game.update(heading, blasts=pygame.key.get_just_pressed()[pygame.K_SPACE])
        game.draw(screen, font)
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
