// One target against many bullets, and many shots against many targets. The bullets are any list of `bullets.hpp`, a
// `Pool` or a `Crowd`.

#pragma once

#include "bullets.hpp"
#include "query.hpp"
#include "threads.hpp"

namespace kasuri {

/// What a scan tests the bullets against: any shape in world space, or the result of `swept`.
struct Target {
    Shape shape;
    std::optional<KasuriWay> way;

    template <class S, detail::If<std::is_convertible_v<S, Shape>> = 0> Target(const S &still) : shape(still) {}
    const KasuriWay *c_way() const { return way ? &*way : nullptr; }
};

/// A shape in local space whose origin has moved in this frame. It meets every bullet on its way.
inline Target swept(const Shape &shape, Vec2 from, Vec2 to) {
    Target target(shape);
    target.way = KasuriWay{from.c(), to.c()};
    return target;
}

/// The results of a scan, in the order of the list.
template <class Key> struct Scanned {
    /// The bullets that hit, and those that come within the margin but do not hit.
    Results<detail::KeyHolder<Key>> hits, grazes;
    /// For each hit, the fraction of the frame at which it happens. It is 0 unless something is swept.
    List<float> times;
};

/// A shot that hits a target. Unpack it with `auto [shot, target, time]`.
template <class ShotKey, class TargetKey> struct ShotHit {
    ShotKey shot;
    TargetKey target;
    float time;
};

/// Where a bullet that grazes comes closest to the target.
struct Approach {
    float distance, time;
    Vec2 point, target_point;
};

/// A bullet and what a call has found for it. Unpack it with `auto [bullet, hit]`.
template <class Key, class Hit> struct BulletResult {
    Key bullet;
    Hit hit;
};

namespace detail {

struct Scanner : Unique<KasuriScanner, kasuri_scanner_free> {
    List<KasuriBulletHit> hits;
    List<uint64_t> grazes;

    Scanner() : Unique(get<KasuriScanner *>(kasuri_scanner_new)) {}

    void scan(const Target &target, float margin, const KasuriBullets &bullets) {
        for (;;) {
            KasuriScanned scanned = kasuri_scanned(hits.data(), hits.capacity(), grazes.data(), grazes.capacity());
            const KasuriStatus status = call_expecting(KASURI_STATUS_BUFFER_TOO_SMALL, kasuri_scanner_scan, c(),
                                                       target.shape, target.c_way(), margin, &bullets, &scanned);
            hits.resize(scanned.hit_count);
            grazes.resize(scanned.graze_count);
            if (status != KASURI_STATUS_BUFFER_TOO_SMALL) {
                return;
            }
        }
    }
};

// Turns a setting of a recycled scanner on, for one call.
template <class Value> class ScannerSetting {
    using Setter = KasuriStatus(KASURI_CALL *)(KasuriScanner *, Value, KasuriError *);
    KasuriScanner *scanner;
    Setter set;

  public:
    ScannerSetting(KasuriScanner *own, Setter setter, Value value) : scanner(value ? own : nullptr), set(setter) {
        if (scanner != nullptr) {
            set(scanner, value, nullptr);
        }
    }
    ScannerSetting(const ScannerSetting &) = delete;
    ScannerSetting &operator=(const ScannerSetting &) = delete;
    ~ScannerSetting() {
        if (scanner != nullptr) {
            set(scanner, Value{}, nullptr);
        }
    }
};

template <class T, class Raw, class Convert> List<T> map(const List<Raw> &raw, const Convert &convert) {
    List<T> items;
    items.resize(raw.size());
    std::transform(raw.begin(), raw.end(), items.begin(), convert);
    return items;
}

template <class S, class T> struct StoredShotHit {
    KeyHolder<S> shot;
    KeyHolder<T> target;
    float time;

    ShotHit<S, T> get() const { return {shot.get(), target.get(), time}; }
};

template <class Key, class Hit> struct StoredResult {
    KeyHolder<Key> bullet;
    Hit hit;

    BulletResult<Key, Hit> get() const { return {bullet.get(), hit}; }
};

template <class Bullets> using PrepareTest = decltype(std::declval<const Bullets &>().prepare());

template <class... Lists> constexpr bool are_lists() {
    static_assert((has<PrepareTest, Lists> && ...),
                  "a container must first be described by circles, shapes or their kin");
    return true;
}

template <class F, class Shots, class Targets> auto shot_hits(F function, const Shots &shots, const Targets &targets) {
    static_assert(are_lists<Shots, Targets>());
    using Stored = StoredShotHit<typename Shots::Key, typename Targets::Key>;
    const auto own = shots.prepare();
    const auto others = targets.prepare();
    Recycled<Scanner> scanner;
    return Results<Stored>(map<Stored>(list<KasuriShotHit>(function, scanner.obtain().c(), &own.list, &others.list),
                                       [&](const KasuriShotHit &hit) {
                                           return Stored{own.key(hit.shot), others.key(hit.target), hit.time};
                                       }));
}

// Names the bullet of each result by its key.
template <class Key, class Hit, class Ready>
auto keyed(const Ready &ready, const List<BulletResult<uint64_t, Hit>> &found) {
    using Stored = StoredResult<Key, Hit>;
    return Results<Stored>(map<Stored>(found, [&](const auto &each) {
        return Stored{ready.key(each.bullet), each.hit};
    }));
}

// Runs a scan of walls. `function` gets the list, and then the usual arguments for a list of results.
template <class Hit, class Bullets, class F> auto scan_walls(const Bullets &bullets, const F &function) {
    static_assert(are_lists<Bullets>());
    const auto ready = bullets.prepare();
    return keyed<typename Bullets::Key>(ready, list<BulletResult<uint64_t, Hit>>(function, &ready.list));
}

} // namespace detail

/// Finds the bullets that hit a target, and those that graze it by coming within `margin` of its outline. Both tests
/// are exact, and touching is a hit. Tens of thousands of bullets or more are shared among `threads`.
template <class Bullets, class = detail::PrepareTest<Bullets>>
Scanned<typename Bullets::Key> scan(const Target &target, Real margin, const Bullets &bullets,
                                    const Threads *threads = nullptr) {
    using Holder = detail::KeyHolder<typename Bullets::Key>;
    const auto ready = bullets.prepare();
    detail::Recycled<detail::Scanner> recycled;
    detail::Scanner &scanner = recycled.obtain();
    const detail::ScannerSetting<const KasuriThreads *> setting(scanner.c(), kasuri_scanner_set_threads,
                                                                threads != nullptr ? threads->c() : nullptr);
    scanner.scan(target, margin, ready.list);
    return {
        Results<Holder>(
            detail::map<Holder>(scanner.hits, [&](const KasuriBulletHit &hit) { return ready.key(hit.bullet); })),
        Results<Holder>(detail::map<Holder>(scanner.grazes, [&](uint64_t bullet) { return ready.key(bullet); })),
        detail::map<float>(scanner.hits, [](const KasuriBulletHit &hit) { return hit.time; }),
    };
}

// Only explains a mistake.
template <class Range, class = detail::BeginOf<Range>> void scan(const Target &, Real, const Range &) {
    static_assert(detail::are_lists<Range>());
}

/// Finds the bullets that touch a target, such as a bomb's blast.
template <class Bullets> auto hits(const Target &target, const Bullets &bullets) {
    return scan(target, 0, bullets).hits;
}

/// Finds the bullets that graze a target, each with its closest `Approach`.
template <class Bullets> auto approaches(const Target &target, Real margin, const Bullets &bullets) {
    const auto ready = bullets.prepare();
    detail::Recycled<detail::Scanner> recycled;
    detail::Scanner &scanner = recycled.obtain();
    const detail::ScannerSetting<bool> setting(scanner.c(), kasuri_scanner_set_approaches, true);
    scanner.scan(target, margin, ready.list);
    return detail::keyed<typename Bullets::Key>(
        ready, detail::list<BulletResult<uint64_t, Approach>>(kasuri_scanner_approaches, scanner.c()));
}

/// Finds the first target that each shot hits. Of several at one time, the first in the list wins.
template <class Shots, class Targets> auto first_hits(const Shots &shots, const Targets &targets) {
    return detail::shot_hits(kasuri_scanner_first_hits, shots, targets);
}

/// Finds every target that each shot hits, sorted by shot and then by time.
template <class Shots, class Targets> auto all_hits(const Shots &shots, const Targets &targets) {
    return detail::shot_hits(kasuri_scanner_all_hits, shots, targets);
}

} // namespace kasuri
