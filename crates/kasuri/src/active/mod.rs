//! Chunk streaming: which chunks are near the players.

#[cfg(feature = "serde")]
mod stored;

use crate::error::Error;
use crate::math::Vec2;
use crate::shape::{Aabb, validate};
use crate::tiles::{Chunk, TileMap};
use crate::util::buffers::copy_into;
use crate::world::World;

/// The first and last chunk of a rectangle.
type ChunkRect = [Chunk; 2];

/// Tracks the chunks that are near any player, so that a game can load, save and simulate only those.
///
/// A chunk wakes when it is within `range` of a player on both axes. It sleeps again when it is more
/// than `range + slack` from every player. The slack stops a player on a border from toggling it.
///
/// ```
/// use kasuri::tiles::{Chunk, TileMap};
/// use kasuri::{ActiveChunks, World};
///
/// let (map, mut world) = (TileMap::new([16.0, 16.0])?, World::new());
/// let mut active = ActiveChunks::new(100.0, 32.0)?;
/// active.update(&map, &mut world, [[128.0, 128.0]])?;
/// assert_eq!(active.woke(), [Chunk::new(0, 0)]);
///
/// active.update(&map, &mut world, [[400.0, 128.0]])?;
/// assert_eq!((active.woke(), active.slept()), (&[Chunk::new(1, 0)][..], &[Chunk::new(0, 0)][..]));
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ActiveChunks {
    range: f32,
    slack: f32,
    awake: Vec<Chunk>,
    woke: Vec<Chunk>,
    slept: Vec<Chunk>,
    /// For each player, the rectangle of chunks that wake and that of chunks that stay awake. Index 0
    /// is for this update, and 1 for the previous one.
    ranges: [Vec<[ChunkRect; 2]>; 2],
    /// The awake chunks as a few rectangles, and the same rectangles in world units.
    rects: Vec<ChunkRect>,
    regions: Vec<Aabb>,
}

impl ActiveChunks {
    /// Maximum number of chunks that the players' ranges may cover together.
    pub const MAX_AWAKE: usize = 1 << 22;

    /// A tracker with no awake chunk until the first [`update`](Self::update). Both distances are in
    /// world units.
    ///
    /// # Errors
    /// Fails if a distance is negative or not finite.
    pub fn new(range: f32, slack: f32) -> Result<Self, Error> {
        validate::size("range", range).and(validate::size("slack", slack))?;
        let [awake, woke, slept] = [const { Vec::new() }; 3];
        Ok(Self {
            range,
            slack,
            awake,
            woke,
            slept,
            ranges: Default::default(),
            rects: Vec::new(),
            regions: Vec::new(),
        })
    }

    /// Finds the chunks that wake and fall asleep for these player positions. In the world, each
    /// collider that touches no awake chunk falls asleep. Pass `None` if there is no world.
    ///
    /// # Errors
    /// Fails if a position is not finite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or if the
    /// ranges cover more than [`MAX_AWAKE`](Self::MAX_AWAKE) chunks. Nothing changes in that case.
    pub fn update<'a>(
        &mut self,
        map: &TileMap,
        world: impl Into<Option<&'a mut World>>,
        players: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<(), Error> {
        self.measure(map, players.into_iter().map(Vec2::of))?;
        self.woke.clear();
        self.slept.clear();
        // A restored tracker has no previous ranges, but may still have awake chunks.
        if self.ranges[0] != self.ranges[1] || self.ranges[1].is_empty() {
            self.find_changes();
            self.merge_rects();
            self.ranges.reverse();
        }
        let Some(world) = world.into() else { return Ok(()) };
        let region = |&[first, last]: &ChunkRect| Aabb {
            min: validate::clamped(map.chunk_bounds(first).min),
            max: validate::clamped(map.chunk_bounds(last).max),
        };
        self.regions.clear();
        self.regions.extend(self.rects.iter().map(region));
        world.set_awake_regions(Some(&self.regions))
    }

    /// The chunks that woke in the last update, sorted. Load or generate them.
    pub fn woke(&self) -> &[Chunk] {
        &self.woke
    }

    /// The chunks that fell asleep in the last update, sorted. Save or drop them.
    pub fn slept(&self) -> &[Chunk] {
        &self.slept
    }

    /// All chunks that are awake, sorted.
    pub fn awake(&self) -> &[Chunk] {
        &self.awake
    }

    /// Whether a chunk is awake.
    pub fn is_awake(&self, chunk: impl Into<Chunk>) -> bool {
        self.awake.binary_search(&chunk.into()).is_ok()
    }

    fn measure(&mut self, map: &TileMap, players: impl Iterator<Item = Vec2>) -> Result<(), Error> {
        let (ranges, mut count) = (&mut self.ranges[0], 0_u64);
        ranges.clear();
        for (index, at) in players.enumerate() {
            validate::point(["x", "y"], at).map_err(|error| error.in_list("player", index))?;
            let rect = |reach: f32| {
                [-reach, reach].map(|reach| map.cell_at(at + Vec2::splat(reach)).chunk())
            };
            let [first, last] = rect(self.range + self.slack);
            count += (u64::from(last.x.abs_diff(first.x)) + 1)
                * (u64::from(last.y.abs_diff(first.y)) + 1);
            Self::check_count(count)?;
            ranges.push([rect(self.range), [first, last]]);
        }
        Ok(())
    }

    fn check_count(chunks: u64) -> Result<(), Error> {
        let too_many = Error::TooMany { what: "chunks in range", limit: Self::MAX_AWAKE };
        (chunks <= Self::MAX_AWAKE as u64).then_some(()).ok_or(too_many)
    }

    fn find_changes(&mut self) {
        let Self { awake, woke, slept, ranges: [ranges, _], .. } = self;
        // Until the end of this function, `slept` lists the chunks that may stay awake.
        for &[inner, outer] in &*ranges {
            woke.extend(chunks_in(inner).filter(|chunk| awake.binary_search(chunk).is_err()));
            slept.extend(chunks_in(outer).filter(|chunk| awake.binary_search(chunk).is_ok()));
        }
        for list in [&mut *woke, &mut *slept] {
            list.sort_unstable();
            list.dedup();
        }
        let (staying, mut before) = (slept.len(), 0);
        slept.extend_from_slice(awake);
        copy_into(awake, &slept[..staying]);
        slept.retain(|chunk| {
            before += 1;
            before > staying && awake.binary_search(chunk).is_err()
        });
        awake.extend_from_slice(woke);
        awake.sort_unstable();
    }

    /// Merges the chunks of each row into runs, and then equal runs of neighbouring rows into
    /// rectangles.
    fn merge_rects(&mut self) {
        let runs = self.awake.chunk_by(|own, next| (own.x + 1, own.y) == (next.x, next.y));
        self.rects.clear();
        self.rects.extend(runs.map(|run| [run[0], run[run.len() - 1]]));
        self.rects.sort_unstable_by_key(|[first, last]| (first.x, last.x, first.y));
        self.rects.dedup_by(|[first, last], [top, bottom]| {
            let continues = (first.x, last.x, first.y) == (top.x, bottom.x, bottom.y + 1);
            bottom.y += i32::from(continues);
            continues
        });
    }
}

fn chunks_in([first, last]: ChunkRect) -> impl Iterator<Item = Chunk> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Chunk::new(x, y)))
}
