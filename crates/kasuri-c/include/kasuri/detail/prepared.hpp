// Turns a range and its accessors into a `KasuriBullets`, for one call.

#pragma once

#include <tuple>

#include "uses.hpp"

namespace kasuri::detail {

template <class ItsUse, class Accessor> struct Binding {
    using Use = ItsUse;
    Accessor accessor;
};

// The items of a struct of arrays, which are only indices.
template <class Column> struct Indices { Column column; };

template <class Source> struct SourceTraits {
    using Key = ItemOf<typename Source::Type>;
    static constexpr bool is_contiguous =
        has<DataOf, typename Source::Type> && !is_wrapper<std::remove_reference_t<Key>>;
    static size_t size(const Source &source) { return std::size(source.get()); }
    static Key at(const Source &source, size_t index) { return std::data(source.get())[index]; }
};

template <class Column> struct SourceTraits<Indices<Column>> {
    using Key = size_t;
    static constexpr bool is_contiguous = true;
    static size_t size(const Indices<Column> &source) { return std::size(source.column.get()); }
    static Key at(const Indices<Column> &, size_t index) { return index; }
};

// One accessor's values during a call.
template <class Source, class Bound> class Column {
    using Traits = SourceTraits<Source>;
    using Use = typename Bound::Use;
    using Accessor = decltype(Bound::accessor);
    using Value =
        std::decay_t<decltype(read(std::declval<const Accessor &>(), std::declval<typename Traits::Key>(), 0))>;
    static_assert(Use::template check<Value>());

    const Accessor &accessor;
    List<decltype(Use::convert(std::declval<Value>()))> copies;

    template <class A> using ArrayTest = If<is_borrowed<A> && has<DataOf, typename A::Type>>;

  public:
    explicit Column(const Bound &bound) : accessor(bound.accessor) {}

    // Whether a container has a value for each item.
    bool has_length([[maybe_unused]] size_t count) const {
        if constexpr (is_borrowed<Accessor>) {
            return check_lengths(count, std::size(accessor.get()));
        } else {
            return true;
        }
    }

    // For a contiguous range that is not empty. The library reads the values in place if it can.
    void attach_all(KasuriBullets &list, const Source &source) {
        constexpr bool is_readable = Use::template is_readable<Value>;
        if constexpr (is_readable && is_plain_number<Accessor>) {
            Use::attach(list, accessor, 0);
        } else if constexpr (is_readable && has<ArrayTest, Accessor>) {
            Use::attach(list, *std::data(accessor.get()), sizeof(Value));
        } else if constexpr (is_readable && std::is_member_object_pointer_v<Accessor>) {
            Use::attach(list, Traits::at(source, 0).*accessor, sizeof(typename Traits::Key));
        } else {
            copies.resize(list.count);
            auto *copy = copies.data();
            for (size_t index = 0, count = list.count; index < count; index++) {
                copy[index] = Use::convert(read(accessor, Traits::at(source, index), index));
            }
            attach_copies(list);
        }
    }

    // The other ranges are walked once, and only their live items are copied.
    template <class Item> bool keeps([[maybe_unused]] Item &item, [[maybe_unused]] size_t index) const {
        if constexpr (is_flag<Use>) {
            return Use::keeps(read(accessor, item, index));
        } else {
            return true;
        }
    }

    template <class Item> void copy([[maybe_unused]] Item &item, [[maybe_unused]] size_t index) {
        if constexpr (!is_flag<Use>) {
            copies.push_back(Use::convert(read(accessor, item, index)));
        }
    }

    void attach_copies(KasuriBullets &list) const {
        if (!copies.empty()) {
            Use::attach(list, copies[0], sizeof copies[0]);
        }
    }
};

template <class Source, class... Bound> class Prepared {
    using Traits = SourceTraits<Source>;
    using Key = typename Traits::Key;

    const Source &source;
    std::tuple<Column<Source, Bound>...> columns;
    List<KeyHolder<Key>> keys;

    void prepare(Column<Source, Bound> &...each) {
        if constexpr (Traits::is_contiguous) {
            const size_t count = Traits::size(source);
            if ((each.has_length(count) && ...) && count > 0) {
                list.count = count;
                (each.attach_all(list, source), ...);
            }
        } else {
            auto &&range = source.get();
            if constexpr ((is_borrowed<decltype(Bound::accessor)> || ...)) {
                const auto count = static_cast<size_t>(std::distance(std::begin(range), std::end(range)));
                if (!(each.has_length(count) && ...)) {
                    return;
                }
            }
            size_t index = 0;
            for (auto &&item : range) {
                if (!is_null(item) && (each.keeps(item, index) && ...)) {
                    (each.copy(item, index), ...);
                    keys.push_back(KeyHolder<Key>(item));
                }
                index++;
            }
            list.count = keys.size();
            (each.attach_copies(list), ...);
        }
    }

  public:
    KasuriBullets list;

    Prepared(const Source &items, const std::tuple<Bound...> &bindings, const KasuriBullets &start)
        : source(items), columns(bindings), list(start) {
        std::apply([this](auto &...each) { this->prepare(each...); }, columns);
    }

    KeyHolder<Key> key(uint64_t index) const {
        if constexpr (Traits::is_contiguous) {
            return KeyHolder<Key>(Traits::at(source, static_cast<size_t>(index)));
        } else {
            return keys[static_cast<size_t>(index)];
        }
    }
};

} // namespace kasuri::detail
