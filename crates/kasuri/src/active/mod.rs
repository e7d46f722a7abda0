//! The chunks around the players.

#[cfg(feature = "serde")]
mod stored;

use crate::error::Error;
use crate::math::Vec2;
use crate::memory::copy_into;
use crate::shape::{Aabb, check};
use crate::tiles::{Chunk, TileMap};
use crate::world::World;

/// The first and the last chunk of a rectangle.
type Block = [Chunk; 2];

/// The chunks that are near some player, so that a game can load, save and simulate only those.
///
/// A chunk wakes when it is within `range` of a player on both axes, and sleeps again when it is
/// beyond `range + slack` of all. So pacing on a border changes nothing.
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
    /// Around each player, the chunks that wake and those that stay awake: now, and the last time.
    reaches: [Vec<[Block; 2]>; 2],
    /// The awake chunks as a few rectangles, and where those are.
    blocks: Vec<Block>,
    regions: Vec<Aabb>,
}

impl ActiveChunks {
    /// The most chunks that the players' ranges may cover together.
    pub const MAX_AWAKE: usize = 1 << 22;

    /// Nothing is awake until the first [`update`](Self::update). Both distances are in world units.
    ///
    /// # Errors
    /// If one is negative or not finite.
    pub fn new(range: f32, slack: f32) -> Result<Self, Error> {
        check::size("range", range).and(check::size("slack", slack))?;
        let [awake, woke, slept] = [const { Vec::new() }; 3];
        Ok(Self {
            range,
            slack,
            awake,
            woke,
            slept,
            reaches: Default::default(),
            blocks: Vec::new(),
            regions: Vec::new(),
        })
    }

    /// Finds the chunks that wake and fall asleep for these players' positions. In a world, it puts to
    /// sleep each collider that touches no awake chunk; pass `None` if there is no world.
    ///
    /// # Errors
    /// If a position is not finite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE), or the ranges cover more than
    /// [`MAX_AWAKE`](Self::MAX_AWAKE) chunks. Nothing has then changed.
    pub fn update<'a>(
        &mut self,
        map: &TileMap,
        world: impl Into<Option<&'a mut World>>,
        players: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<(), Error> {
        self.measure(map, players.into_iter().map(Vec2::of))?;
        self.woke.clear();
        self.slept.clear();
        // One that has been restored has no last reaches, and may still have awake chunks.
        if self.reaches[0] != self.reaches[1] || self.reaches[1].is_empty() {
            self.find_changes();
            self.join_blocks();
            self.reaches.reverse();
        }
        let Some(world) = world.into() else { return Ok(()) };
        let region = |&[first, last]: &Block| Aabb {
            min: check::clamped(map.chunk_bounds(first).min),
            max: check::clamped(map.chunk_bounds(last).max),
        };
        self.regions.clear();
        self.regions.extend(self.blocks.iter().map(region));
        world.set_awake_regions(Some(&self.regions))
    }

    /// The chunks that woke in the last update, in order: load or generate them.
    pub fn woke(&self) -> &[Chunk] {
        &self.woke
    }

    /// The chunks that fell asleep in the last update, in order: save or drop them.
    pub fn slept(&self) -> &[Chunk] {
        &self.slept
    }

    /// All chunks that are awake, in order.
    pub fn awake(&self) -> &[Chunk] {
        &self.awake
    }

    /// Whether a chunk is awake.
    pub fn is_awake(&self, chunk: impl Into<Chunk>) -> bool {
        self.awake.binary_search(&chunk.into()).is_ok()
    }

    fn measure(&mut self, map: &TileMap, players: impl Iterator<Item = Vec2>) -> Result<(), Error> {
        let (reaches, mut count) = (&mut self.reaches[0], 0_u64);
        reaches.clear();
        for (index, at) in players.enumerate() {
            check::point(["x", "y"], at).map_err(|error| error.in_list("player", index))?;
            let block = |reach: f32| {
                [-reach, reach].map(|reach| map.cell_at(at + Vec2::splat(reach)).chunk())
            };
            let [first, last] = block(self.range + self.slack);
            count += (u64::from(last.x.abs_diff(first.x)) + 1)
                * (u64::from(last.y.abs_diff(first.y)) + 1);
            Self::check_count(count)?;
            reaches.push([block(self.range), [first, last]]);
        }
        Ok(())
    }

    fn check_count(chunks: u64) -> Result<(), Error> {
        let too_many = Error::TooMany { what: "chunks in range", limit: Self::MAX_AWAKE };
        (chunks <= Self::MAX_AWAKE as u64).then_some(()).ok_or(too_many)
    }

    fn find_changes(&mut self) {
        let Self { awake, woke, slept, reaches: [reaches, _], .. } = self;
        // Until the end, `slept` lists the chunks that may stay awake.
        for &[inner, outer] in &*reaches {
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

    /// Joins the chunks of each row, and then the equal runs of neighbouring rows.
    fn join_blocks(&mut self) {
        let runs = self.awake.chunk_by(|own, next| (own.x + 1, own.y) == (next.x, next.y));
        self.blocks.clear();
        self.blocks.extend(runs.map(|run| [run[0], run[run.len() - 1]]));
        self.blocks.sort_unstable_by_key(|[first, last]| (first.x, last.x, first.y));
        self.blocks.dedup_by(|[first, last], [top, bottom]| {
            let goes_on = (first.x, last.x, first.y) == (top.x, bottom.x, bottom.y + 1);
            bottom.y += i32::from(goes_on);
            goes_on
        });
    }
}

fn chunks_in([first, last]: Block) -> impl Iterator<Item = Chunk> {
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Chunk::new(x, y)))
}
