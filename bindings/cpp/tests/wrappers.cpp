// Items that only lead to a bullet, and objects that are replaced or temporary.

#include "check.hpp"

#include <map>
#include <memory>

using namespace kasuri;

namespace {

struct Shot {
    float x, y;
    std::vector<float> offsets;
};

struct NoDefault {
    float x, y;
    NoDefault(float its_x, float its_y) : x(its_x), y(its_y) {}
};

// Of the items, one is near (0, 0).
template <class Items> void expect_one_hit(Items &items) {
    const auto x_of = [](const Shot &shot) { return shot.x; };
    const auto part = [](const Shot &shot, float offset) { return Circle({shot.x + offset, shot.y}, 1); };
    EXPECT(hits(Circle(2), circles(items, x_of, &Shot::y, 1)).size() == 1);
    EXPECT(hits(Circle(2), parts(items, &Shot::offsets, part)).size() == 1);
}

void test_items() {
    const Shot close{1, 0, {0, 1}}, distant{50, 0, {0}};
    std::map<int, Shot> by_id = {{1, close}, {2, distant}};
    std::vector<std::optional<Shot>> slots = {distant, std::nullopt, close};
    std::vector<std::pair<int, std::shared_ptr<Shot>>> owned = {{1, nullptr}, {2, std::make_shared<Shot>(close)}};
    expect_one_hit(by_id);
    expect_one_hit(slots);
    expect_one_hit(owned);
}

void test_replaced_objects() {
    Pool pool;
    pool.spawn(Bullet({0, 0}, {}, 2));
    const PoolList list = pool.in_groups(Layer(0));
    pool = Pool::from_bytes(pool.to_bytes());
    EXPECT(hits(Circle(2), list).size() == 1 && hits(Circle(2), pool.in_groups(Mask())).empty());

    Space space;
    const Body &body = Body::actor(Circle(6)).position({1, 2});
    const NoDefault position = space.position(space.insert(body));
    const Space before = space;
    space.insert(Body::sensor(Circle(5)));
    space.step();
    EXPECT(position.y == 2 && Space(space).began().size() == 1);
    space = before;
    EXPECT(space.began().empty());

    World world;
    world.insert(Collider(Circle(1)));
    world.insert(Collider(Circle(1)));
    world.step();
    EXPECT(World(world).began().size() == 1);
}

} // namespace

void test_wrappers() {
    test_items();
    test_replaced_objects();
}
