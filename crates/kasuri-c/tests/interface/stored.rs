//! Pins what must not change: snapshots, defaults and struct sizes.

use kasuri_c::*;
use kasuri_maps::{Caves, Rooms};

use crate::{collect_list, create, defaults};

#[test]
fn a_version_1_pool_snapshot_round_trips() {
    let stored = include_bytes!("../stored/pool-1.json");
    // SAFETY: each list has the length that is given.
    let (bullets, saved) = unsafe {
        let pool = create(|out| kasuri_pool_from_bytes(stored.as_ptr(), stored.len(), out, None));
        (
            collect_list(|bullets, capacity, count| {
                kasuri_pool_bullets(Some(&pool), bullets, capacity, count, None)
            }),
            collect_list(|bytes, capacity, count| {
                kasuri_pool_to_bytes(Some(&pool), bytes, capacity, count, None)
            }),
        )
    };
    let [position, previous, velocity] = [10.0, -10.0, 20.0].map(|x| KasuriVec2 { x, y: 0.0 });
    let tally = KasuriTally { count: 1, frame: 100 };
    let expected = KasuriBullet {
        id: 2,
        user: u64::MAX,
        position,
        previous,
        velocity,
        tally,
        radius: 3.0,
        harmless_frames: 4,
        resistant: 1,
        groups: 1,
        ..KasuriBullet::default()
    };
    assert_eq!((bullets, &saved[..]), (vec![expected], &stored[..]));
}

#[test]
fn the_defaults_are_those_of_the_library() {
    assert_eq!(Rooms::from(defaults(kasuri_rooms_init)), Rooms::new());
    assert_eq!(Caves::from(defaults(kasuri_caves_init)), Caves::new());
}

/// Games have these sizes compiled in. An option struct may grow once its `MIN_SIZE` is pinned.
#[test]
#[cfg(target_pointer_width = "64")]
fn structs_keep_their_sizes() {
    macro_rules! pin {
        ($($name:ident $size:literal),*) => { $(assert_eq!(size_of::<$name>(), $size, stringify!($name));)* };
    }
    pin!(KasuriError 2048, KasuriField 16, KasuriShape 56, KasuriBeamPlace 20, KasuriGap 20, KasuriContact 20);
    pin!(KasuriPair 24, KasuriPairImpact 48, KasuriHit 32, KasuriNearest 24, KasuriImpact 20, KasuriWay 16);
    pin!(KasuriBulletHit 16, KasuriScanned 80, KasuriShotHit 24, KasuriBullet 80, KasuriObstacle 24);
    pin!(KasuriWallHit 48, KasuriBulletWallHit 56, KasuriMoved 328, KasuriFile 24, KasuriProblem 40);
    pin!(KasuriTileDef 32, KasuriObjectInfo 64, KasuriFilter 32, KasuriKey 32);
    pin!(KasuriPairContact 48, KasuriSteering 48, KasuriInstance 24, KasuriRevision 16, KasuriBitRow 16);
    pin!(KasuriObstacles 64, KasuriObstacleLine 48, KasuriObstaclePolygon 104);
    pin!(KasuriLevelInfo 48, KasuriSourceLevel 32, KasuriIsometric 16);
    pin!(KasuriCollider 48, KasuriBullets 248, KasuriTileKind 40, KasuriRooms 32, KasuriCaves 24, KasuriLoader 88);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_bullet_list_of_the_first_size_is_still_accepted() {
    let mut bullets = KasuriBullets { group_mask: 7, ..defaults(kasuri_bullets_init) };
    // SAFETY: the struct is larger than both sizes.
    let [first, smaller] =
        [184, 176].map(|size| unsafe { kasuri_bullets_init(&raw mut bullets, size, None) });
    assert_eq!((first, smaller), (KasuriStatus::Ok, KasuriStatus::Invalid));
    assert_eq!((bullets.size, bullets.group_mask), (184, 7));
}

#[test]
fn a_loader_of_the_first_version_loads() {
    // The first version had seven members. What follows them must not be read or written.
    let (mut words, mut dungeon) = ([usize::MAX; 11], std::mem::MaybeUninit::uninit());
    let loader = words.as_mut_ptr().cast();
    // SAFETY: the pointers are valid for the sizes that are given, and a load that succeeds sets `dungeon`.
    unsafe {
        assert_eq!(kasuri_loader_init(loader, 7 * size_of::<usize>(), None), KasuriStatus::Ok);
        let status = kasuri_loader_load_bytes(
            loader,
            b"#.".as_ptr(),
            2,
            std::ptr::null(),
            Some(&mut dungeon),
            None,
        );
        assert_eq!(status, KasuriStatus::Ok);
        kasuri_dungeon_free(Some(Box::from_raw(dungeon.assume_init())));
    }
    assert_eq!(words[7..], [usize::MAX; 4]);
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_tile_kind_of_the_first_size_is_still_accepted() {
    let direction = KasuriVec2 { x: 1.0, y: 2.0 };
    let mut kind = KasuriTileKind { one_way_towards: direction, ..defaults(kasuri_tile_kind_init) };
    // SAFETY: the struct is larger than both sizes.
    let [first, smaller] =
        [32, 24].map(|size| unsafe { kasuri_tile_kind_init(&raw mut kind, size, None) });
    assert_eq!((first, smaller), (KasuriStatus::Ok, KasuriStatus::Invalid));
    assert_eq!((kind.size, kind.one_way_towards), (32, direction));
}
