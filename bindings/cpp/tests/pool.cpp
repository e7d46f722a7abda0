// Pools and repeat rules.

#include "check.hpp"

using namespace kasuri;

namespace {

void test_bullets() {
    Pool pool;
    Bullet bullet({0, 0}, {10, 0}, 1);
    bullet.user = 7;
    bullet.groups = Layer(2);
    bullet.lifetime = 9;
    bullet.bounces = 1;
    bullet.resistant = true;
    bullet.kind = pool.define(Capsule({-4, 0}, {4, 0}, 1));
    const BulletId needle = pool.spawn(bullet);
    Steering falling;
    falling.gravity = {0, 2};
    falling.max_speed = 50;
    const BulletId stone = pool.spawn(Bullet({0, 20}, {0, 0}, 2), falling);
    pool.advance(1);
    bullet = *pool.get(needle);
    EXPECT(bullet.user == 7 && bullet.groups == Layer(2) && bullet.lifetime == 8 && bullet.bounces == 1 &&
           bullet.resistant);
    EXPECT(bullet.previous == Vec2() && pool.instances()[0].position == Vec2(10, 0) && pool.instances()[0].kind == 1);
    EXPECT(pool.steering(stone).max_speed == 50 && pool.bullets()[1].velocity == Vec2(0, 2));

    const Aabb all({-99, -99}, {99, 99});
    EXPECT(are(hits(all, pool), {needle, stone}) && are(hits(all, pool.in_groups(Layer(2)).still()), {needle}));
    EXPECT(hits(all, pool.in_groups(Mask())).empty());
    EXPECT(hits(Point(-2, 0), pool).size() == 1 && hits(Point(-2, 0), pool.still()).empty());
    const auto grazes = scan(Point(10, 4), 5, pool).grazes;
    pool.set_graze_rule({0, 1});
    EXPECT(are(pool.count_grazes(grazes), {needle}) && pool.count_grazes(grazes).empty() &&
           pool.count_grazes(grazes, 1).size() == 1);
    EXPECT(pool.counts(stone, {}, 0) && !pool.counts(stone, {}, 9) && pool.get(stone)->tally.count == 1);

    TileMap map({16, 16});
    map.set({1, 0}, Tile::Wall);
    const Pool saved = Pool::from_bytes(pool.to_bytes());
    pool.advance(1);
    EXPECT(pool.stop_at(map)[0].hit.obstacle.cell() == Cell{1, 0} && pool.get(needle)->velocity == Vec2(-10, 0));
    EXPECT(pool.cancel(all).size() == 1 && !pool.get(stone) && !pool.remove(stone));
    pool = saved;
    bullet.position = {500, 0};
    pool.set(bullet);
    pool.cull(all);
    EXPECT(pool.removed()[0].id == needle && pool.size() == 1);
}

void test_patterns() {
    Pool pool;
    Steering homing;
    homing.homing_rate = 9;
    pool.spawn_ring(Bullet({0, 0}, {1, 0}), 4);
    const BulletId first = pool.spawn_fan(Bullet({0, 0}, {1, 0}), 3, 1);
    EXPECT(pool.size() == 7 && pool.bullets()[2].velocity.x == -1 && pool.get(first)->velocity.y != 0);
    pool.set_steering(first, homing);
    pool.set_homing_targets({{0, 50}});
    pool.advance(1);
    EXPECT(pool.get(first)->velocity.y > 0.99F);
    pool.shift_origin({512, 0});
    EXPECT(pool.get(first)->position.x < -500);
    pool.cull(Aabb({0, 0}, {1, 1}));
    EXPECT(!pool.removed().empty() && Pool(pool).removed().size() == pool.removed().size());
    pool.clear();
    EXPECT(pool.bullets().empty());
}

void test_repeats() {
    const Repeat rule{10, 0};
    Tally tally{};
    EXPECT(rule.counts(tally, 1) && !rule.counts(tally, 10) && rule.counts(tally, 11) && tally.count == 2);
    Ledger ledger;
    EXPECT(ledger.counts(1, 2, 0) && ledger.counts(1, 3, 0) && ledger.counts(4, 2, 0) && !ledger.counts(1, 2, 99));
    const Ledger saved = ledger;
    ledger.forget(4);
    ledger.forget_target(3);
    EXPECT(ledger.size() == 1 && Ledger::from_bytes(saved.to_bytes()).tally(4, 2).count == 1);
    ledger.clear();
    EXPECT(ledger.size() == 0);
}

} // namespace

void test_pool() {
    test_bullets();
    test_patterns();
    test_repeats();
}
