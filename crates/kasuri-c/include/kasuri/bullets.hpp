// Lists of bullets: descriptions of the game's own containers, for scans.
//
// A list refers to its container, and reads it anew in each scan. So it can be kept while the container grows. Each
// value is given by an accessor: a pointer to a member, a function of the item, a container with a value for each item,
// or one number for all. Members of the items of an array or a vector are read in place, which is fastest.

#pragma once

#include "detail/prepared.hpp"

namespace kasuri {

/// The shapes of a game's kinds of bullet, each around (0, 0) and facing +x.
class ShapeTable {
    std::vector<Shape> shapes;

  public:
    ShapeTable() = default;
    ShapeTable(std::initializer_list<Shape> kinds) : shapes(kinds) {}
    /// The shape that a function or a member gives for each item of a range.
    template <class Range, class Accessor> ShapeTable(const Range &kinds, const Accessor &shape_of) {
        for (const auto &kind : kinds) {
            shapes.emplace_back(std::invoke(shape_of, kind));
        }
    }
    void push_back(Shape shape) { shapes.push_back(std::move(shape)); }
    size_t size() const { return shapes.size(); }
    const Shape &operator[](size_t kind) const { return shapes[kind]; }
};

/// A list that `circles`, `shapes` or `columns` has made. Each method returns a new list.
template <class Source, class... Bound> class [[nodiscard]] BulletList {
    template <class, class...> friend class BulletList;
    template <detail::Slot Field> using Number = detail::Number<Field>;
    using B = KasuriBullets;

    Source source;
    std::tuple<Bound...> bindings;
    const ShapeTable *table;
    uint32_t group_mask;

  public:
    /// How results name a bullet: by a reference to the item, or by its index in columns.
    using Key = typename detail::SourceTraits<Source>::Key;

    explicit BulletList(Source items, const ShapeTable *kinds = nullptr, std::tuple<Bound...> bound = {},
                        uint32_t groups = 0)
        : source(items), bindings(std::move(bound)), table(kinds), group_mask(groups) {}

    template <class Use, class A> auto with(A &&accessor) const {
        static_assert(!((std::is_same_v<Use, typename Bound::Use> ||
                         (detail::is_flag<Use> && detail::is_flag<typename Bound::Use>)) ||
                        ...),
                      "the list has this already");
        using Added = detail::Binding<Use, detail::Held<A>>;
        const std::tuple<Added> added(Added{detail::hold(std::forward<A>(accessor))});
        return BulletList<Source, Bound..., Added>(source, table, std::tuple_cat(bindings, added), group_mask);
    }

    /// Leaves out the bullets whose flag is false or 0.
    template <class A> auto alive(A &&flag) const { return with<detail::Flag<false>>(std::forward<A>(flag)); }
    /// Leaves out the bullets whose flag is true.
    template <class A> auto dead(A &&flag) const { return with<detail::Flag<true>>(std::forward<A>(flag)); }

    /// Leaves out the bullets that have none of the `wanted` bits.
    template <class A> auto groups(A &&bits, uint32_t wanted) const {
        auto list = with<detail::Integer<&B::groups>>(std::forward<A>(bits));
        list.group_mask = wanted;
        return list;
    }

    /// Sweeps each bullet from its position in the previous frame, so that it cannot tunnel.
    template <class A> auto swept_from(A &&position) const {
        return with<detail::Position<&B::from_x, &B::from_y>>(std::forward<A>(position));
    }
    template <class X, class Y> auto swept_from(X &&x, Y &&y) const {
        return with<Number<&B::from_x>>(std::forward<X>(x)).template with<Number<&B::from_y>>(std::forward<Y>(y));
    }

    /// Rotates the shape of each bullet's kind, in radians.
    template <class A> auto angle(A &&radians) const {
        static_assert((std::is_same_v<typename Bound::Use, detail::Integer<&B::shape_index>> || ...),
                      "only the shapes of a table have an angle");
        return with<Number<&B::angle>>(std::forward<A>(radians));
    }

    /// Gives each bullet a graze margin, which is added to that of the scan.
    template <class A> auto margins(A &&margin) const { return with<Number<&B::margins>>(std::forward<A>(margin)); }

    /// Reads the container, for one call. The member `list` of the result is its `KasuriBullets`.
    auto prepare() const {
        KasuriBullets list = detail::defaults(kasuri_bullets_init);
        list.group_mask = group_mask;
        if (table != nullptr) {
            static const KasuriShape unread = kasuri_point(0, 0);
            list.shape = detail::field(table->size() > 0 ? *(*table)[0].c() : unread, sizeof(Shape));
            list.shape_count = table->size();
        }
        return detail::Prepared<Source, Bound...>(source, bindings, list);
    }
};

namespace detail {

template <class Source, class X, class Y> auto at(const BulletList<Source> &list, X &&x, Y &&y) {
    return list.template with<Number<&KasuriBullets::x>>(std::forward<X>(x))
        .template with<Number<&KasuriBullets::y>>(std::forward<Y>(y));
}

template <class Source, class P> auto at(const BulletList<Source> &list, P &&position) {
    return list.template with<Position<&KasuriBullets::x, &KasuriBullets::y>>(std::forward<P>(position));
}

template <class Range> auto list_of(Range &&range, const ShapeTable *table = nullptr) {
    return BulletList<decltype(borrow(std::forward<Range>(range)))>(borrow(std::forward<Range>(range)), table);
}

using Radius = Number<&KasuriBullets::radius>;
using Kind = Integer<&KasuriBullets::shape_index>;

} // namespace detail

/// Round bullets in any range. Its items may be pointers or optionals, and an empty one is skipped.
template <class Range, class X, class Y, class R> auto circles(Range &&items, X &&x, Y &&y, R &&radius) {
    return detail::at(detail::list_of(std::forward<Range>(items)), std::forward<X>(x), std::forward<Y>(y))
        .template with<detail::Radius>(std::forward<R>(radius));
}

/// Round bullets whose position is a vector of any type.
template <class Range, class P, class R> auto circles(Range &&items, P &&position, R &&radius) {
    return detail::at(detail::list_of(std::forward<Range>(items)), std::forward<P>(position))
        .template with<detail::Radius>(std::forward<R>(radius));
}

/// Round bullets in a struct of arrays. Results name them by index.
template <class X, class Y, class R> auto columns(X &&x, Y &&y, R &&radius) {
    using Source = detail::Indices<detail::Held<X>>;
    const BulletList<Source> list(Source{detail::borrow(std::forward<X>(x))});
    return detail::at(list, std::forward<X>(x), std::forward<Y>(y))
        .template with<detail::Radius>(std::forward<R>(radius));
}

/// Bullets that each have a shape in world space, or an optional one. Every shape is converted, so for many bullets
/// that are not `Circle`s, a table is faster.
template <class Range, class S> auto shapes(Range &&items, S &&shape) {
    return detail::list_of(std::forward<Range>(items)).template with<detail::Body>(std::forward<S>(shape));
}

/// Bullets whose kind selects a shape from a table. One whose kind is not in the table touches nothing.
template <class Range, class K, class... Position>
auto shapes(Range &&items, const ShapeTable &table, K &&kind, Position &&...position) {
    static_assert(sizeof...(Position) == 1 || sizeof...(Position) == 2, "the position is one vector, or x and y");
    return detail::at(detail::list_of(std::forward<Range>(items), &table), std::forward<Position>(position)...)
        .template with<detail::Kind>(std::forward<K>(kind));
}

template <class Range, class K, class... Position>
void shapes(Range &&, const ShapeTable &&, K &&, Position &&...) = delete;

/// The list that `parts` makes.
template <class Source, class PartsOf, class ShapeOf> struct PartList {
    using Key = detail::ItemOf<typename Source::Type>;
    Source source;
    PartsOf parts_of;
    ShapeOf shape_of;

    auto prepare() const {
        using Part = detail::ItemOf<std::remove_reference_t<decltype(detail::call_on(parts_of, std::declval<Key>()))>>;
        static_assert(detail::takes<ShapeOf, Key, Part>(), "the shape's function must take the item and a part");
        using Value = std::decay_t<decltype(detail::call_on(shape_of, std::declval<Key>(), std::declval<Part>()))>;
        static_assert(detail::Body::check<Value>());
        struct Entry {
            decltype(detail::Body::convert(std::declval<Value>())) shape;
            uint32_t owner;
        };
        struct Ready {
            KasuriBullets list = detail::defaults(kasuri_bullets_init);
            List<Entry> entries;
            List<detail::KeyHolder<Key>> keys;

            detail::KeyHolder<Key> key(uint64_t owner) const { return keys[static_cast<size_t>(owner)]; }
        } ready;
        for (auto &&item : source.get()) {
            if (!detail::is_null(item)) {
                for (auto &&part : detail::call_on(parts_of, item)) {
                    ready.entries.push_back({detail::Body::convert(detail::call_on(shape_of, item, part)),
                                             static_cast<uint32_t>(ready.keys.size())});
                }
                ready.keys.push_back(detail::KeyHolder<Key>(item));
            }
        }
        if (!ready.entries.empty()) {
            ready.list.count = ready.entries.size();
            ready.list.owners = detail::field_of(ready.entries, &Entry::owner);
            detail::Body::attach(ready.list, ready.entries[0].shape, sizeof(Entry));
        }
        return ready;
    }
};

/// Items with several hit boxes each. `parts_of` gives an item's range of parts, and `shape_of(item, part)` a part's
/// shape in world space, or an optional one. Results name each item once.
template <class Range, class PartsOf, class ShapeOf> auto parts(Range &&items, PartsOf parts_of, ShapeOf shape_of) {
    using Source = decltype(detail::borrow(std::forward<Range>(items)));
    return PartList<Source, PartsOf, ShapeOf>{detail::borrow(std::forward<Range>(items)), parts_of, shape_of};
}

} // namespace kasuri
