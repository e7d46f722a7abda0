// The state of the `games` suite's shooter, in C++. REAL is float or double.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

using real = REAL;

constexpr real WIDTH = 384, HEIGHT = 448;
// The player's radius and graze margin, and the distances at which an item is picked up and attracted.
constexpr real HIT = 2, GRAZE = 22, PICK = 16, MAGNET = 60;

// The two radii of a kind of bullet.
struct Kind {
    real a, b;
};
constexpr Kind KINDS[] = {{3, 3}, {5, 2.5}, {8, 8}, {9, 2}};

// With floats, this takes 64 bytes.
struct Bullet {
    real x, y, velocity[2], angle, reach, steering[2];
    uint32_t kind, script_state[3];
    bool alive, grazed;
    void *sprite;
};

struct Node {
    real x, y, r;
};

struct Laser {
    std::vector<Node> nodes;
    real phase;
};

struct Shot {
    real x, y, r;
    int damage;
    bool alive;
};

// A hitbox, relative to its enemy.
struct Box {
    real dx, dy, r;
};

struct Enemy {
    real x, y;
    int hp;
    std::vector<Box> boxes;
};

struct Item {
    real x, y, speed;
    bool alive, homing;
};

struct Game {
    std::vector<Bullet> bullets;
    std::vector<Laser> lasers;
    std::vector<Shot> shots;
    std::vector<Enemy> enemies;
    std::vector<Item> items;
    // The player's position, and the radius of the bomb, which goes off in one frame of ten.
    real px = 0, py = 0, bomb = 0;
    int frame = 0;
    long hits = 0, grazes = 0, laser_hits = 0, laser_grazes = 0, damage = 0, picked = 0, cleared = 0;
};

inline Game new_game(size_t count) {
    Game game;
    std::seed_seq seed{1};
    std::mt19937 engine(seed);
    auto between = [&](real low, real high) { return std::uniform_real_distribution<real>(low, high)(engine); };
    while (game.bullets.size() < count) {
        Bullet bullet{};
        const real speed = between(1, 4);
        bullet.x = between(0, WIDTH);
        bullet.y = between(0, HEIGHT);
        bullet.angle = between(0, real(6.283));
        bullet.velocity[0] = speed * std::cos(bullet.angle);
        bullet.velocity[1] = speed * std::sin(bullet.angle);
        bullet.kind = uint32_t(engine() % 4);
        bullet.reach = KINDS[bullet.kind].a;
        bullet.alive = true;
        game.bullets.push_back(bullet);
    }
    while (game.lasers.size() < 12) {
        game.lasers.push_back({std::vector<Node>(64), between(0, 100)});
    }
    while (game.shots.size() < 120) {
        game.shots.push_back({between(0, WIDTH), between(0, HEIGHT), 5, 1, true});
    }
    while (game.enemies.size() < 20) {
        game.enemies.push_back({between(20, 364), between(20, 200), 1 << 30, {{0, 0, 14}, {-18, 4, 8}, {18, 4, 8}}});
    }
    while (game.items.size() < 200) {
        game.items.push_back({between(0, WIDTH), between(0, HEIGHT), between(1, 3), true, false});
    }
    return game;
}

// Moves a coordinate, and returns whether it has wrapped around.
inline bool wraps(real &at, real by, real size) {
    at += by;
    const bool is_outside = at < 0 || at > size;
    at -= is_outside ? std::copysign(size, at) : 0;
    return is_outside;
}

// Moves everything. What is dead returns when it wraps around.
inline void update(Game &game) {
    const real time = real(++game.frame);
    game.px = 192 + 120 * std::sin(time * real(0.02));
    game.py = 340 + 50 * std::cos(time * real(0.031));
    game.bomb = game.frame % 200 < 180 ? 0 : real(8 * (game.frame % 200 - 179));
    for (Bullet &bullet : game.bullets) {
        const bool on_x = wraps(bullet.x, bullet.velocity[0], WIDTH);
        if (wraps(bullet.y, bullet.velocity[1], HEIGHT) || on_x) {
            bullet.alive = true;
            bullet.grazed = false;
        }
    }
    for (Laser &laser : game.lasers) {
        real index = 0;
        for (Node &node : laser.nodes) {
            const real age = laser.phase + (time - index) * real(0.012);
            node.x = 192 + 180 * std::sin(age * real(1.3));
            node.y = 224 + 210 * std::sin(age + laser.phase);
            node.r = 1 + 4 * std::sin(index++ * real(0.0498));
        }
    }
    for (Shot &shot : game.shots) {
        shot.alive |= wraps(shot.y, -14, HEIGHT);
    }
    for (Item &item : game.items) {
        item.alive |= wraps(item.y, item.speed, HEIGHT);
    }
}
