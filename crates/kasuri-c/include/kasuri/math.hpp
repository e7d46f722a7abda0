// Vectors, rotations, poses and layers.

#pragma once

#include "detail/call.hpp"

namespace kasuri {

struct Cell;
struct Chunk;

/// A parameter that takes any number, and rounds it to the nearest `float`.
struct Real {
    float value;

    template <class T, detail::If<std::is_arithmetic_v<T>> = 0>
    constexpr Real(T number) : value(static_cast<float>(number)) {}
    constexpr operator float() const { return value; }
};

namespace detail {

template <class V> using XOf = std::enable_if_t<std::is_arithmetic_v<decltype(V::y)>, decltype(V::x)>;
// Cells and chunks are not positions.
template <class V>
inline constexpr bool is_vector = has<XOf, V> && !std::is_same_v<V, Cell> && !std::is_same_v<V, Chunk>;

} // namespace detail

/// A point or a vector. It converts from any type with the members `x` and `y`, and to any whose are `float` or
/// `double`.
struct Vec2 {
    float x = 0, y = 0;

    constexpr Vec2() = default;
    constexpr Vec2(Real along_x, Real along_y) : x(along_x), y(along_y) {}
    template <class V, detail::If<detail::is_vector<V>> = 0> constexpr Vec2(const V &other) : Vec2(other.x, other.y) {}

    template <class V, detail::If<std::is_floating_point_v<detail::XOf<V>>> = 0> constexpr operator V() const {
        const auto own_x = static_cast<decltype(V::x)>(x);
        const auto own_y = static_cast<decltype(V::y)>(y);
        if constexpr (std::is_default_constructible_v<V>) {
            V other{};
            other.x = own_x;
            other.y = own_y;
            return other;
        } else {
            return V(own_x, own_y);
        }
    }

    constexpr KasuriVec2 c() const { return {x, y}; }
    constexpr Vec2 operator-() const { return {-x, -y}; }
    constexpr Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    constexpr Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
    constexpr Vec2 operator*(Real factor) const { return {x * factor.value, y * factor.value}; }
    constexpr Vec2 operator/(Real divisor) const { return {x / divisor.value, y / divisor.value}; }
    constexpr Vec2 &operator+=(Vec2 other) { return *this = *this + other; }
    constexpr Vec2 &operator-=(Vec2 other) { return *this = *this - other; }
    constexpr Vec2 &operator*=(Real factor) { return *this = *this * factor; }
    constexpr Vec2 &operator/=(Real divisor) { return *this = *this / divisor; }
    friend constexpr Vec2 operator*(Real factor, Vec2 vector) { return vector * factor; }
    constexpr bool operator==(const Vec2 &other) const { return x == other.x && y == other.y; }
    constexpr bool operator!=(const Vec2 &other) const { return !(*this == other); }
};

/// A rotation. It converts from an angle in radians, from +x towards +y, with the same bits on every platform.
struct Rotation {
    float cos = 1, sin = 0;

    constexpr Rotation() = default;
    constexpr Rotation(KasuriRotation other) : cos(other.cos), sin(other.sin) {}
    template <class T, detail::If<std::is_arithmetic_v<T>> = 0>
    Rotation(T radians) : Rotation(kasuri_rotation_from_radians(Real(radians))) {}

    /// Multiples of 90 are exact.
    static Rotation from_degrees(Real degrees) { return kasuri_rotation_from_degrees(degrees); }
    /// The rotation that turns +x to a direction of any length, such as a velocity.
    static constexpr Rotation towards(Vec2 direction) { return KasuriRotation{direction.x, direction.y}; }
    constexpr KasuriRotation c() const { return {cos, sin}; }
    float radians() const { return kasuri_rotation_radians(c()); }
    /// The unit vector that +x is turned to.
    Vec2 direction() const { return kasuri_rotation_direction(c()); }
};

/// A rotation about the origin, followed by a translation.
struct Pose {
    Vec2 position;
    Rotation rotation{};

    constexpr KasuriPose c() const { return {position.c(), rotation.c()}; }
};

/// One of 32 layers.
struct Layer {
    uint32_t number = 0;

    constexpr Layer() = default;
    constexpr explicit Layer(uint32_t from_0_to_31) : number(from_0_to_31) {}
    constexpr uint32_t c() const { return number; }
    constexpr bool operator==(Layer other) const { return number == other.number; }
    constexpr bool operator!=(Layer other) const { return number != other.number; }
};

/// A set of layers. Combine layers and masks with `|`.
struct Mask {
    KasuriMask bits = 0;

    constexpr Mask() = default;
    constexpr Mask(Layer layer) : bits(layer.number < 32 ? KASURI_LAYER(layer.number) : 0) {}
    constexpr explicit Mask(KasuriMask bit_for_each_layer) : bits(bit_for_each_layer) {}
    static constexpr Mask all() { return Mask(KASURI_MASK_ALL); }
    constexpr KasuriMask c() const { return bits; }
    constexpr bool contains(Layer layer) const { return (bits & Mask(layer).bits) != 0; }
};

constexpr Mask operator|(Mask a, Mask b) { return Mask(a.bits | b.bits); }
constexpr Mask operator&(Mask a, Mask b) { return Mask(a.bits & b.bits); }
constexpr Mask operator~(Mask mask) { return Mask(~mask.bits); }
constexpr bool operator==(Mask a, Mask b) { return a.bits == b.bits; }
constexpr bool operator!=(Mask a, Mask b) { return a.bits != b.bits; }

} // namespace kasuri
