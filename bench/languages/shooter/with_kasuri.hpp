// The shooter's collision step through Kasuri's C calls.
#pragma once

#include <cstdio>
#include <cstdlib>

#include <kasuri.h>

#include "game.hpp"

class WithKasuri {
    struct Hitbox {
        float x, y, radius;
        Enemy *enemy;
    };

    KasuriScanner *scanner = nullptr;
    std::vector<KasuriShape> kinds, laser_shapes;
    std::vector<KasuriBeam *> beams;
    std::vector<KasuriCircle> nodes;
    std::vector<Hitbox> hitboxes;
    std::vector<KasuriBulletHit> hits;
    std::vector<uint64_t> grazes;
    std::vector<KasuriShotHit> shot_hits;

    static void check(KasuriStatus status) {
        if (status != KASURI_STATUS_OK) {
            std::fprintf(stderr, "A call has failed with status %d.\n", int(status));
            std::exit(1);
        }
    }

    static KasuriBullets empty_list(size_t count) {
        KasuriBullets list;
        check(kasuri_bullets_init(&list, sizeof list, nullptr));
        list.count = count;
        return list;
    }

    template <class Item> static KasuriBullets positions(const std::vector<Item> &items) {
        KasuriBullets list = empty_list(items.size());
        list.x = KASURI_FIELD(items, x);
        list.y = KASURI_FIELD(items, y);
        return list;
    }

    KasuriScanned scan(const Game &game, real radius, real margin, const KasuriBullets &list) {
        const KasuriShape target = kasuri_circle(float(game.px), float(game.py), float(radius));
        KasuriScanned scanned = kasuri_scanned(hits.data(), hits.size(), grazes.data(), grazes.size());
        check(kasuri_scanner_scan(scanner, &target, nullptr, float(margin), &list, &scanned, nullptr));
        return scanned;
    }

    KasuriBullets bullet_list(const Game &game, bool is_shaped) const {
        KasuriBullets list = positions(game.bullets);
        list.alive = KASURI_FIELD(game.bullets, alive);
        if (is_shaped) {
            list.shape = KASURI_ARRAY(kinds.data());
            list.shape_count = kinds.size();
            list.shape_index = KASURI_FIELD(game.bullets, kind);
            list.angle = KASURI_FIELD(game.bullets, angle);
        } else {
            list.radius = KASURI_FIELD(game.bullets, reach);
        }
        return list;
    }

  public:
    explicit WithKasuri(const Game &game)
        : beams(game.lasers.size()), hits(game.bullets.size() + game.items.size()), grazes(hits.size()),
          shot_hits(game.shots.size()) {
        check(kasuri_scanner_new(&scanner, nullptr));
        for (const Kind kind : KINDS) {
            const float a = float(kind.a), b = float(kind.b);
            kinds.push_back(a == b ? kasuri_circle(0, 0, a) : kasuri_ellipse(0, 0, a, b, 0));
        }
        for (KasuriBeam *&beam : beams) {
            check(kasuri_beam_new(nullptr, 0, &beam, nullptr));
            laser_shapes.push_back(kasuri_beam(beam));
        }
    }

    WithKasuri(const WithKasuri &) = delete;
    WithKasuri &operator=(const WithKasuri &) = delete;

    ~WithKasuri() {
        kasuri_scanner_free(scanner);
        for (KasuriBeam *beam : beams) {
            kasuri_beam_free(beam);
        }
    }

    template <bool SHAPED = true> void bullets(Game &game) {
        const KasuriScanned scanned = scan(game, HIT, GRAZE, bullet_list(game, SHAPED));
        game.hits += long(scanned.hit_count);
        for (size_t index = 0; index < scanned.hit_count; index++) {
            game.bullets[hits[index].bullet].alive = false;
        }
        for (size_t index = 0; index < scanned.graze_count; index++) {
            game.grazes += !game.bullets[grazes[index]].grazed;
            game.bullets[grazes[index]].grazed = true;
        }
    }

    void lasers(Game &game) {
        for (size_t index = 0; index < beams.size(); index++) {
            const std::vector<Node> &own = game.lasers[index].nodes;
            nodes.resize(own.size());
            for (size_t node = 0; node < own.size(); node++) {
                nodes[node] = {{float(own[node].x), float(own[node].y)}, float(own[node].r)};
            }
            check(kasuri_beam_set_nodes(beams[index], nodes.data(), nodes.size(), nullptr));
        }
        KasuriBullets list = empty_list(beams.size());
        list.shape = KASURI_ARRAY(laser_shapes.data());
        const KasuriScanned scanned = scan(game, HIT, GRAZE, list);
        game.laser_hits += long(scanned.hit_count);
        game.laser_grazes += long(scanned.graze_count);
    }

    void shots(Game &game) {
        hitboxes.clear();
        for (Enemy &enemy : game.enemies) {
            for (const Box &box : enemy.boxes) {
                hitboxes.push_back({float(enemy.x + box.dx), float(enemy.y + box.dy), float(box.r), &enemy});
            }
        }
        KasuriBullets list = positions(game.shots), targets = positions(hitboxes);
        list.radius = KASURI_FIELD(game.shots, r);
        list.alive = KASURI_FIELD(game.shots, alive);
        targets.radius = KASURI_FIELD(hitboxes, radius);
        size_t count = 0;
        check(kasuri_scanner_first_hits(scanner, &list, &targets, shot_hits.data(), shot_hits.size(), &count, nullptr));
        game.damage += long(count);
        for (size_t index = 0; index < count; index++) {
            Shot &shot = game.shots[shot_hits[index].shot];
            hitboxes[shot_hits[index].target].enemy->hp -= shot.damage;
            shot.alive = false;
        }
    }

    void items(Game &game) {
        const float radius = 0;
        KasuriBullets list = positions(game.items);
        list.radius = KASURI_SHARED(radius);
        list.alive = KASURI_FIELD(game.items, alive);
        const KasuriScanned scanned = scan(game, PICK, MAGNET - PICK, list);
        game.picked += long(scanned.hit_count);
        for (size_t index = 0; index < scanned.hit_count; index++) {
            game.items[hits[index].bullet].alive = false;
        }
        for (size_t index = 0; index < scanned.graze_count; index++) {
            game.items[grazes[index]].homing = true;
        }
    }

    void bomb(Game &game) {
        const KasuriScanned scanned = scan(game, game.bomb, 0, bullet_list(game, true));
        game.cleared += long(scanned.hit_count);
        for (size_t index = 0; index < scanned.hit_count; index++) {
            game.bullets[hits[index].bullet].alive = false;
        }
    }
};
