// What a list of bullets can read from the game's items, and how.
//
// An accessor is a pointer to a member, a function of the item, a container with a value for each item, or one number
// for all. A use says which fields of a `KasuriBullets` its values go to. It has:
// - `check<V>()`, which compiles only if values of this type make sense;
// - `is_readable<V>`: whether the library can read them where they are;
// - `convert`, which otherwise makes a value that it can; and `attach`, which sets the fields.

#pragma once

#include <limits>

#include "../shapes.hpp"

namespace kasuri::detail {

using Slot = KasuriField KasuriBullets::*;

template <class V> inline constexpr bool is_integer = (std::is_integral_v<V> || std::is_enum_v<V>)&&sizeof(V) <= 8;
template <class V>
inline constexpr bool is_plain_number = is_integer<V> || std::is_same_v<V, float> || std::is_same_v<V, double>;
template <class V> using AsFloat = decltype(static_cast<float>(std::declval<const V &>()));
template <class V> using AsBool = decltype(static_cast<bool>(std::declval<const V &>()));

template <Slot Field> struct Number {
    template <class V> static constexpr bool check() {
        static_assert(has<AsFloat, V> && !std::is_same_v<V, bool>,
                      "a coordinate, a radius or an angle must be a number");
        return true;
    }
    template <class V> static constexpr bool is_readable = is_plain_number<V>;
    template <class V> static float convert(const V &value) { return static_cast<float>(value); }
    template <class V> static void attach(KasuriBullets &list, const V &first, size_t stride) {
        list.*Field = field(first, stride);
    }
};

template <Slot Field> struct Integer : Number<Field> {
    template <class V> static constexpr bool check() {
        static_assert(is_integer<V>, "a kind or a group must be an integer or an enum");
        return true;
    }
    template <class V> static uint64_t convert(const V &value) { return static_cast<uint64_t>(value); }
};

template <bool IsInverted> struct Flag {
    template <class V> static constexpr bool check() {
        static_assert(has<AsBool, V> && !std::is_floating_point_v<V>, "a flag must be a bool or an integer");
        return true;
    }
    template <class V> static constexpr bool is_readable = is_integer<V>;
    template <class V> static uint8_t convert(const V &value) { return static_cast<bool>(value); }
    template <class V> static bool keeps(const V &value) { return static_cast<bool>(value) != IsInverted; }
    template <class V> static void attach(KasuriBullets &list, const V &first, size_t stride) {
        list.alive = field(first, stride);
        list.alive_is_inverted = IsInverted;
    }
};

template <class Use>
inline constexpr bool is_flag = std::is_same_v<Use, Flag<false>> || std::is_same_v<Use, Flag<true>>;

template <class V> using PlainVector = If<is_plain_number<decltype(V::x)> && is_plain_number<decltype(V::y)>>;

template <Slot X, Slot Y> struct Position {
    template <class V> static constexpr bool check() {
        static_assert(is_vector<V>,
                      "a position must have the members x and y; if you gave x and y, an argument is missing");
        return true;
    }
    template <class V> static constexpr bool is_readable = has<PlainVector, V>;
    static Vec2 convert(Vec2 value) { return value; }
    template <class V> static void attach(KasuriBullets &list, const V &first, size_t stride) {
        list.*X = field(first.x, stride);
        list.*Y = field(first.y, stride);
    }
};

// A whole shape in world space. An empty optional touches nothing.
struct Body {
    template <class V> static constexpr bool check() {
        static_assert(std::is_convertible_v<V, std::optional<Shape>>, "expected a shape, or an optional one");
        return true;
    }
    template <class V> static constexpr bool is_readable = std::is_same_v<V, Circle> || std::is_same_v<V, Shape>;

    template <class V> static auto convert(const V &value) {
        constexpr Circle nothing(std::numeric_limits<float>::quiet_NaN());
        if constexpr (std::is_convertible_v<V, std::optional<Circle>>) {
            return std::optional<Circle>(value).value_or(nothing);
        } else {
            return std::optional<Shape>(value).value_or(nothing);
        }
    }
    static void attach(KasuriBullets &list, const Circle &first, size_t stride) {
        Position<&KasuriBullets::x, &KasuriBullets::y>::attach(list, first.center, stride);
        list.radius = field(first.radius, stride);
    }
    static void attach(KasuriBullets &list, const Shape &first, size_t stride) {
        list.shape = field(*first.c(), stride);
    }
};

template <class R> using DataOf = decltype(std::data(std::declval<R &>()));
template <class R> using BeginOf = decltype(std::begin(std::declval<R &>()));
template <class R> using ItemOf = decltype(*std::begin(std::declval<R &>()));

// Refers to a container of the game's, which is read anew by each scan. A span is copied.
template <class Range> class Borrowed {
    Range *range;

  public:
    using Type = Range;
    explicit Borrowed(Range &own) : range(std::addressof(own)) {}
    Range &get() const { return *range; }
};

template <class T> class Borrowed<Span<T>> {
    Span<T> span;

  public:
    using Type = Span<T>;
    explicit Borrowed(Span<T> view) : span(view) {}
    Span<T> get() const { return span; }
};

template <class> inline constexpr bool is_span = false;
template <class T> inline constexpr bool is_span<Span<T>> = true;
template <class> inline constexpr bool is_borrowed = false;
template <class Range> inline constexpr bool is_borrowed<Borrowed<Range>> = true;

template <class Range> auto borrow(Range &&range) {
    if constexpr (is_span<std::decay_t<Range>>) {
        return Borrowed<std::decay_t<Range>>(range);
    } else {
        static_assert(has<BeginOf, Range>, "the items must be a range, such as a std::vector or a kasuri::Span");
        static_assert(std::is_lvalue_reference_v<Range>, "the items must outlive the list, so give them a name");
        return Borrowed<std::remove_reference_t<Range>>(range);
    }
}

// An accessor in the form that is stored.
template <class Accessor> auto hold(Accessor &&accessor) {
    if constexpr (has<BeginOf, Accessor>) {
        return borrow(std::forward<Accessor>(accessor));
    } else {
        return std::decay_t<Accessor>(std::forward<Accessor>(accessor));
    }
}

template <class Accessor> using Held = decltype(hold(std::declval<Accessor>()));

template <class T> using PointerTest = decltype(*std::declval<T &>(), std::declval<T &>() == nullptr);
template <class T> using OptionalTest = decltype(*std::declval<T &>(), std::declval<T &>().has_value());
template <class T> using SecondOf = decltype(std::declval<T &>().second);

// Whether an item only leads to the game's object: a pointer, an optional, or an entry of a map.
template <class Item>
inline constexpr bool is_wrapper = has<PointerTest, Item> || has<OptionalTest, Item> || has<SecondOf, Item>;

template <class Item> auto &unwrap(Item &item) {
    if constexpr (has<SecondOf, Item>) {
        return item.second;
    } else {
        return *item;
    }
}

// Whether an item is a null pointer or an empty optional, which stands for no item.
template <class Item> bool is_null([[maybe_unused]] const Item &item) {
    if constexpr (has<SecondOf, const Item>) {
        return is_null(item.second);
    } else if constexpr (has<OptionalTest, const Item>) {
        return !item.has_value();
    } else if constexpr (has<PointerTest, const Item>) {
        return item == nullptr;
    } else {
        return false;
    }
}

template <class F, class Item, class... More> constexpr bool takes() {
    if constexpr (std::is_invocable_v<const F &, Item, More...>) {
        return true;
    } else if constexpr (is_wrapper<std::remove_reference_t<Item>>) {
        return takes<F, decltype(unwrap(std::declval<Item &>())), More...>();
    } else {
        return false;
    }
}

// Applies a member or a function to an item, or else to the object that it wraps.
template <class F, class Item, class... More> decltype(auto) call_on(const F &function, Item &&item, More &&...more) {
    static_assert(takes<F, Item, More...>(),
                  "expected a member of the item, a function of it, a container or a number; "
                  "for a laser's node, the item is that node");
    if constexpr (std::is_invocable_v<const F &, Item, More...>) {
        return std::invoke(function, std::forward<Item>(item), std::forward<More>(more)...);
    } else if constexpr (takes<F, Item, More...>()) {
        return call_on(function, unwrap(item), std::forward<More>(more)...);
    }
}

template <class Accessor, class Item>
decltype(auto) read(const Accessor &accessor, Item &&item, [[maybe_unused]] size_t index) {
    if constexpr (is_borrowed<Accessor>) {
        return accessor.get()[index];
    } else if constexpr (is_plain_number<Accessor>) {
        return accessor;
    } else {
        return call_on(accessor, std::forward<Item>(item));
    }
}

// How a result names an item: by a reference if the range gives one, and otherwise by value.
template <class Key> struct KeyHolder {
    Key key{};

    KeyHolder() = default;
    explicit KeyHolder(Key own) : key(std::move(own)) {}
    const Key &get() const { return key; }
};

template <class Item> struct KeyHolder<Item &> {
    Item *item = nullptr;

    KeyHolder() = default;
    explicit KeyHolder(Item &own) : item(std::addressof(own)) {}
    Item &get() const { return *item; }
};

// A list whose results are ids.
template <class Id> struct PreparedIds {
    KasuriBullets list = defaults(kasuri_bullets_init);

    KeyHolder<Id> key(uint64_t bits) const { return KeyHolder<Id>(Id{bits}); }
};

} // namespace kasuri::detail
