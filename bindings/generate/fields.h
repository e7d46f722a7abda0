// ==== Helpers that create fields ====

// These macros record the type of the values, and do not read any value. They accept `float`, `double`,
// `bool`, integers of up to 64 bits, enums and `KasuriShape`. Any other type does not compile.
//
// Without `_Generic`, as in Visual Studio without /std:c11, the macros take numbers of 4 or 8 bytes and one-byte
// flags. A call rejects other numbers, and a `KasuriShape` does not compile.

// A field for one member of each struct in an array, such as KASURI_FIELD(bullets, position.x).
#define KASURI_FIELD(items, member) \
    kasuri_typed_field(&(items)[0].member, sizeof (items)[0], KASURI_FIELD_TYPE_OF((items)[0].member))

// A field for a plain array of values.
#define KASURI_ARRAY(values) KASURI_STRIDED((values), sizeof (values)[0])

// A field in which all items share one variable, such as a common radius.
#define KASURI_SHARED(variable) kasuri_typed_field(&(variable), 0, KASURI_FIELD_TYPE_OF(variable))

// A field for values that are `stride` bytes apart, starting at `first`.
#define KASURI_STRIDED(first, stride) kasuri_typed_field((first), (stride), KASURI_FIELD_TYPE_OF((first)[0]))

// A field for one member of the structs that an array of pointers leads to, such as
// KASURI_POINTED(pointers, Bullet, position.x). A bullet whose pointer is null touches nothing. The member must be a
// number or a flag. A call rejects the field if the array's elements are larger than a pointer.
#define KASURI_POINTED(pointers, Type, member)                                      \
    kasuri_typed_field(                                                             \
        (pointers), /* NOLINTNEXTLINE(bugprone-sizeof-expression) */                \
        sizeof (pointers)[0] == sizeof(void *) ? offsetof(Type, member) : SIZE_MAX, \
        KASURI_FIELD_TYPE_POINTED + KASURI_FIELD_TYPE_OF((pointers)[0]->member))

// Returns a field for values of the default type, `stride` bytes apart. The type is not checked, so prefer the
// macros.
static inline KasuriField kasuri_field(const void *first, size_t stride) {
    KasuriField field = {first, stride};
    return field;
}

// Returns a field for values of the given type, `stride` bytes apart. The type is stored in the stride's highest
// byte, so in a 32-bit program the stride must be below 16 MiB. A call rejects a field with a larger stride.
static inline KasuriField kasuri_typed_field(const volatile void *first, size_t stride, KasuriFieldType type) {
    const size_t shift = 8 * (sizeof stride - 1), tag = 0x80U + type;
    // This drops `volatile` without a cast, which -Wcast-qual would report.
    union {
        const volatile void *given;
        const void *plain;
    } pointer;
    pointer.given = first;
    return kasuri_field(pointer.plain, stride >> shift == 0 && type < 0x40 ? stride | tag << shift : SIZE_MAX);
}

// Returns the distance in bytes between the items of a field, without the type tag.
static inline size_t kasuri_field_stride(KasuriField field) {
    return field.stride > SIZE_MAX / 2 ? field.stride & SIZE_MAX >> 8 : field.stride;
}

// KASURI_FIELD_TYPE_OF(item) is the `KasuriFieldType` of an expression, which is not evaluated.
#if defined(__cplusplus)

extern "C++" {
template <class Declared> struct KasuriFieldTypeOf {
    typedef typename std::decay<Declared>::type Plain;
    typedef typename std::conditional<std::is_enum<Plain>::value, std::underlying_type<Plain>,
                                      std::decay<Plain>>::type::type Stored;
    static constexpr KasuriFieldType value =
        std::is_same<Stored, float>::value         ? KASURI_FIELD_TYPE_FLOAT
        : std::is_same<Stored, double>::value      ? KASURI_FIELD_TYPE_DOUBLE
        : std::is_same<Stored, KasuriShape>::value ? KASURI_FIELD_TYPE_SHAPE
        : std::is_integral<Stored>::value && sizeof(Stored) <= 8
            ? (std::is_signed<Stored>::value ? KASURI_FIELD_TYPE_INT8 : KASURI_FIELD_TYPE_UINT8) +
                  (sizeof(Stored) == 8 ? 3 : sizeof(Stored) / 2)
            : KASURI_FIELD_TYPE_DEFAULT;
    static_assert(value != KASURI_FIELD_TYPE_DEFAULT,
                  "a field holds float, double, bool, an integer, an enum or KasuriShape");
};
}
#define KASURI_FIELD_TYPE_OF(item) (KasuriFieldTypeOf<decltype(item)>::value)

#elif defined(__clang__) || (defined(__GNUC__) && __GNUC__ >= 5) || \
    (defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L)

// GCC and Clang have `_Generic` in C99 too, as an extension.
#if defined(__clang__) || defined(__GNUC__)
#define KASURI_GENERIC __extension__ _Generic
#else
#define KASURI_GENERIC _Generic
#endif

// The compiler's error names this if a field has a type that Kasuri cannot read.
typedef struct KasuriUnsupportedFieldType {
    char unused;
} KasuriUnsupportedFieldType;

// An enum matches its integer type. `char` has a selection of its own, since Visual Studio 2019 treats it as a
// duplicate of `signed char`.
#define KASURI_FIELD_TYPE_OF(item)                                                                            \
    (KASURI_GENERIC((item),                                                                                   \
        float: KASURI_FIELD_TYPE_FLOAT,                                                                       \
        double: KASURI_FIELD_TYPE_DOUBLE,                                                                     \
        _Bool: KASURI_FIELD_TYPE_UINT8,                                                                       \
        signed char: KASURI_FIELD_TYPE_INT8,                                                                  \
        unsigned char: KASURI_FIELD_TYPE_UINT8,                                                               \
        short: KASURI_FIELD_TYPE_INT16,                                                                       \
        unsigned short: KASURI_FIELD_TYPE_UINT16,                                                             \
        int: KASURI_FIELD_TYPE_INT32,                                                                         \
        unsigned: KASURI_FIELD_TYPE_UINT32,                                                                   \
        long: (sizeof(long) == 8 ? KASURI_FIELD_TYPE_INT64 : KASURI_FIELD_TYPE_INT32),                        \
        unsigned long: (sizeof(long) == 8 ? KASURI_FIELD_TYPE_UINT64 : KASURI_FIELD_TYPE_UINT32),             \
        long long: KASURI_FIELD_TYPE_INT64,                                                                   \
        unsigned long long: KASURI_FIELD_TYPE_UINT64,                                                         \
        KasuriShape: KASURI_FIELD_TYPE_SHAPE,                                                                 \
        default: _Generic((item),                                                                             \
            char: (CHAR_MIN < 0 ? KASURI_FIELD_TYPE_INT8 : KASURI_FIELD_TYPE_UINT8),                          \
            default: (KasuriUnsupportedFieldType){0})))

#else

static inline KasuriFieldType kasuri_number_type(size_t size, bool has_fractions, bool is_unsigned) {
    if (size != 4 && size != 8) {
        // Arithmetic promotes a smaller integer to `int`, which hides its sign.
        return size == 1 ? KASURI_FIELD_TYPE_BYTE : KASURI_FIELD_TYPE_UNKNOWN;
    }
    return (has_fractions ? KASURI_FIELD_TYPE_FLOAT : is_unsigned ? KASURI_FIELD_TYPE_UINT32 : KASURI_FIELD_TYPE_INT32) +
           (KasuriFieldType)(size == 8);
}

// `0 ? item : 1` is 1 in the item's type. If this does not compile for a `KasuriShape`, use /std:c11.
#define KASURI_FIELD_TYPE_OF(item) \
    kasuri_number_type(sizeof(item), (0 ? (item) : 1) / 2 > 0, (0 ? (item) : 1) - 2 > 0)

#endif
