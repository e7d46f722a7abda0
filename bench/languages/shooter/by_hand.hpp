// The shooter's collision step as it is written by hand.
#pragma once

#include <algorithm>

#include "game.hpp"

struct Hand {
    static bool is_within(real x, real y, real distance) {
        return x * x + y * y <= distance * distance;
    }

    // An ellipse is tested by growing it, which is the usual approximation.
    template <bool SHAPED> static bool touches(const Game &game, const Bullet &bullet, real radius) {
        const real x = game.px - bullet.x, y = game.py - bullet.y;
        if (!is_within(x, y, bullet.reach + radius)) {
            return false;
        }
        const Kind kind = KINDS[bullet.kind];
        if (!SHAPED || kind.a == kind.b) {
            return true;
        }
        const real cos = std::cos(bullet.angle), sin = std::sin(bullet.angle);
        return is_within((x * cos + y * sin) / (kind.a + radius), (y * cos - x * sin) / (kind.b + radius), 1);
    }

    template <bool SHAPED = true> static void bullets(Game &game) {
        for (Bullet &bullet : game.bullets) {
            if (bullet.alive && touches<SHAPED>(game, bullet, HIT + GRAZE)) {
                bullet.alive = !touches<SHAPED>(game, bullet, HIT);
                game.hits += !bullet.alive;
                game.grazes += bullet.alive && !bullet.grazed;
                bullet.grazed = true;
            }
        }
    }

    static void lasers(Game &game) {
        for (const Laser &laser : game.lasers) {
            bool hits = false, grazes = false;
            for (size_t index = 0; index + 1 < laser.nodes.size() && !hits; index++) {
                const Node start = laser.nodes[index], end = laser.nodes[index + 1];
                const real along_x = end.x - start.x, along_y = end.y - start.y;
                const real x = game.px - start.x, y = game.py - start.y;
                const real square = along_x * along_x + along_y * along_y + real(1e-9);
                const real fraction = std::clamp<real>((x * along_x + y * along_y) / square, 0, 1);
                const real reach = start.r + fraction * (end.r - start.r) + HIT;
                hits = is_within(x - fraction * along_x, y - fraction * along_y, reach);
                grazes |= is_within(x - fraction * along_x, y - fraction * along_y, reach + GRAZE);
            }
            game.laser_hits += hits;
            game.laser_grazes += grazes && !hits;
        }
    }

    static void shots(Game &game) {
        for (Shot &shot : game.shots) {
            for (size_t index = 0; index < game.enemies.size() && shot.alive; index++) {
                Enemy &enemy = game.enemies[index];
                auto is_hit = [&](Box box) {
                    return is_within(enemy.x + box.dx - shot.x, enemy.y + box.dy - shot.y, box.r + shot.r);
                };
                if (std::any_of(enemy.boxes.begin(), enemy.boxes.end(), is_hit)) {
                    enemy.hp -= shot.damage;
                    game.damage++;
                    shot.alive = false;
                }
            }
        }
    }

    static void items(Game &game) {
        for (Item &item : game.items) {
            if (item.alive && is_within(item.x - game.px, item.y - game.py, MAGNET)) {
                item.homing = true;
                item.alive = !is_within(item.x - game.px, item.y - game.py, PICK);
                game.picked += !item.alive;
            }
        }
    }

    static void bomb(Game &game) {
        for (Bullet &bullet : game.bullets) {
            if (bullet.alive && touches<true>(game, bullet, game.bomb)) {
                bullet.alive = false;
                game.cleared++;
            }
        }
    }
};
