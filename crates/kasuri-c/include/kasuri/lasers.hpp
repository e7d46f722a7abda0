// Lasers that are read from the game's own nodes.

#pragma once

#include "scan.hpp"

namespace kasuri {

/// The list that `lasers` makes. It works in `scan` and `hits`. Each method returns a new list.
template <class Source, class NodesOf, class NodeOf, class Active = bool> struct [[nodiscard]] LaserList {
    using Key = detail::ItemOf<typename Source::Type>;
    Source source;
    NodesOf nodes_of;
    NodeOf node_of;
    Active is_active;
    bool has_flat_ends;

    /// Makes holes: the link from a node to the next touches nothing unless that node's flag is true.
    template <class A> LaserList<Source, NodesOf, NodeOf, A> active(A flag) const {
        static_assert(!std::is_arithmetic_v<A>, "the flag must be a member of a node, or a function of it");
        return {source, nodes_of, node_of, flag, has_flat_ends};
    }

    /// Cuts each laser straight, at its ends and at each hole.
    LaserList flat_ends() const { return {source, nodes_of, node_of, is_active, true}; }
};

/// Lasers in any range. `nodes_of` gives a laser's range of nodes, and `node_of` the `Circle` of one node.
template <class Range, class NodesOf, class NodeOf> auto lasers(Range &&items, NodesOf nodes_of, NodeOf node_of) {
    using Source = decltype(detail::borrow(std::forward<Range>(items)));
    return LaserList<Source, NodesOf, NodeOf>{detail::borrow(std::forward<Range>(items)), nodes_of, node_of, true,
                                              false};
}

/// Lasers whose nodes have these members, or functions of a node or numbers in their place.
template <class Range, class NodesOf, class X, class Y, class R>
auto lasers(Range &&items, NodesOf nodes_of, X x, Y y, R radius) {
    return lasers(std::forward<Range>(items), nodes_of, [=](const auto &node) {
        return Circle({detail::read(x, node, 0), detail::read(y, node, 0)}, detail::read(radius, node, 0));
    });
}

/// Finds the lasers that hit a target, and those that graze it.
template <class... T>
Scanned<typename LaserList<T...>::Key> scan(const Target &target, Real margin, const LaserList<T...> &list) {
    using Holder = detail::KeyHolder<typename LaserList<T...>::Key>;
    List<Holder> hit, grazing;
    List<float> times;
    List<Circle> nodes;
    List<uint8_t> flags;
    detail::Recycled<detail::Scanner> scanner;
    KasuriLaser laser = detail::defaults(kasuri_laser_init);
    laser.has_flat_ends = list.has_flat_ends;
    for (auto &&item : list.source.get()) {
        if (detail::is_null(item)) {
            continue;
        }
        auto &&own = detail::call_on(list.nodes_of, item);
        laser.count = static_cast<size_t>(std::distance(std::begin(own), std::end(own)));
        nodes.resize(laser.count);
        std::transform(std::begin(own), std::end(own), nodes.begin(),
                       [&](auto &node) -> Circle { return std::invoke(list.node_of, node); });
        laser.nodes = detail::out(nodes.data());
        if constexpr (!std::is_same_v<decltype(list.is_active), bool>) {
            flags.resize(laser.count);
            std::transform(std::begin(own), std::end(own), flags.begin(),
                           [&](auto &node) { return static_cast<bool>(std::invoke(list.is_active, node)); });
            laser.active = flags.data();
        }
        KasuriProximity proximity = KASURI_PROXIMITY_MISS;
        float time = 0;
        detail::call(kasuri_scanner_scan_laser, scanner.obtain().c(), target.shape, target.c_way(), margin, &laser,
                     &proximity, &time);
        if (proximity == KASURI_PROXIMITY_HIT) {
            hit.push_back(Holder(item));
            times.push_back(time);
        } else if (proximity == KASURI_PROXIMITY_GRAZE) {
            grazing.push_back(Holder(item));
        }
    }
    return {Results<Holder>(std::move(hit)), Results<Holder>(std::move(grazing)), std::move(times)};
}

} // namespace kasuri
