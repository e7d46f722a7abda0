//! A ready-made pool that stores and moves bullets.

mod bullet;
mod columns;
mod draw;
mod kind;
mod motion;
mod removal;
mod spawn;
#[cfg(feature = "serde")]
mod stored;
mod view;

pub use bullet::{Bullet, BulletId};
use columns::{LIFETIME, POSITION, PREVIOUS, PoolColumns, REACH};
pub use draw::Instance;
use kind::KindDefinition;
pub use kind::{BulletKind, Facing};
pub use spawn::BulletIds;
pub(crate) use view::PoolBody;
use view::PoolView;

use super::{Bullets, Ledger, Repeat, Scanned, Swept, shaped};
use crate::error::Error;
use crate::math::Vec2;
use crate::shape::{AsShape, Shape, validate};
use crate::util::buffers::copy_into;

/// A pool that stores and moves bullets, so that a whole pattern runs without a call for each bullet.
/// `T` is the game's own value for each bullet. All lists are in the order of spawning.
///
/// A clone is a snapshot for rollback, and continues with the same ids.
///
/// ```
/// use kasuri::Circle;
/// use kasuri::bullets::{Bullet, Pool, Scanned, scan};
///
/// let mut pool = Pool::new();
/// let id = pool.spawn(Bullet::new([0.0, 0.0], 3.0).velocity([100.0, 0.0]).user("red"))?;
/// pool.advance(1.0)?;
///
/// let mut scanned = Scanned::default();
/// scan(Circle::new([55.0, 0.0], 2.0), 24.0, pool.swept(), &mut scanned);
/// assert_eq!((scanned.hits[0].bullet, scanned.hits[0].time), (id, 0.5));
/// assert_eq!(pool.remove(id).unwrap().user, "red");
/// # Ok::<(), kasuri::Error>(())
/// ```
#[derive(Debug)]
pub struct Pool<T = ()> {
    rows: PoolColumns,
    /// The game's value for each row. It is `None` for a gap.
    users: Vec<Option<T>>,
    spawned: u64,
    kinds: Vec<KindDefinition>,
    homing_targets: Vec<Vec2>,
    /// It exists from the first use of a graze rule.
    grazes: Option<GrazeCounts>,
    /// Scratch space for the rows that a search finds.
    found: Vec<usize>,
}

/// The tally of each bullet against each player, and the number of advances.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct GrazeCounts {
    ledger: Ledger<BulletId, u32>,
    frame: u32,
}

impl<T> Pool<T> {
    /// An empty pool.
    pub const fn new() -> Self {
        Self {
            rows: PoolColumns::new(),
            users: Vec::new(),
            spawned: 0,
            kinds: Vec::new(),
            homing_targets: Vec::new(),
            grazes: None,
            found: Vec::new(),
        }
    }

    /// Starts a frame: steers every bullet, moves it by `velocity * time`, and counts down its lifetime and its harmless
    /// frames. If velocities are per frame, pass 1. The results have the same bits on every platform.
    ///
    /// # Errors
    /// Fails if `time` is NaN, infinite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn advance(&mut self, time: f32) -> Result<(), Error> {
        validate::coordinate("time", time)?;
        if std::mem::take(&mut self.rows.may_have_expired) {
            for row in 0..self.rows.len() {
                if self.rows.number(LIFETIME, row) == 0.0 {
                    self.remove_row(row);
                }
            }
        }
        if self.rows.has_many_gaps() {
            self.close_gaps();
        }
        self.rows.advance(time, &self.homing_targets);
        self.grazes.iter_mut().for_each(|grazes| grazes.frame = grazes.frame.wrapping_add(1));
        Ok(())
    }

    fn close_gaps(&mut self) {
        self.rows.close_gaps();
        self.users.retain(Option::is_some);
    }

    /// Sets the points that bullets with a [`homing_rate`](Bullet::homing_rate) turn to, until the next call. Each
    /// bullet takes the nearest.
    ///
    /// # Errors
    /// Fails if a coordinate is NaN, infinite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE). The targets are
    /// unchanged in that case.
    pub fn set_homing_targets(
        &mut self,
        targets: impl IntoIterator<Item = impl Into<[f32; 2]>, IntoIter: Clone>,
    ) -> Result<(), Error> {
        let targets = targets.into_iter().map(Vec2::of);
        validate::points("homing target", targets.clone())?;
        self.homing_targets.clear();
        self.homing_targets.extend(targets);
        Ok(())
    }

    /// Subtracts an offset from all positions and homing targets, after an [origin shift](crate::shift_origin).
    ///
    /// # Errors
    /// Fails if one would be beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE). Nothing is changed in that case.
    pub fn shift_origin(&mut self, offset: impl Into<[f32; 2]>) -> Result<(), Error> {
        let offset = Vec2::of(offset);
        let positions = self.iter().flat_map(|(_, it)| [it.position, it.previous]);
        let all = positions.chain(self.homing_targets.iter().copied()).chain([Vec2::ZERO]);
        validate::points("shifted position", all.map(|it| it - offset))?;
        self.homing_targets.iter_mut().for_each(|target| *target -= offset);
        for (column, part) in [POSITION, POSITION + 1, PREVIOUS, PREVIOUS + 1]
            .into_iter()
            .zip(offset.to_array().into_iter().cycle())
        {
            self.rows.numbers[column][..self.rows.ids.len()].iter_mut().for_each(|it| *it -= part);
        }
        Ok(())
    }

    #[inline]
    fn view(&self, radius: usize, is_swept: bool) -> PoolView<'_> {
        PoolView {
            circles: self.rows.circles(radius, is_swept),
            rows: &self.rows,
            kinds: &self.kinds,
        }
    }

    /// The harmful bullets, swept over the last advance, for a [`scan`](super::scan()) or a
    /// [`Crossfire`](super::Crossfire). For some groups only, add `.filter(|bullet| bullet.is_in(groups))`.
    #[inline]
    pub fn swept(&self) -> impl Bullets<Key = BulletId, Item = Bullet> + Copy {
        self.view(REACH, true)
    }

    /// The harmful bullets at their current positions. This is slightly faster than
    /// [`swept`](Self::swept), but a fast bullet can tunnel through a target between two frames.
    #[inline]
    pub fn still(&self) -> impl Bullets<Key = BulletId, Item = Bullet> + Copy {
        self.view(REACH, false)
    }

    /// The [swept](Self::swept) bullets, with shapes that no [kind](Self::define) gives. `shape` gives a bullet's shape
    /// around `(0, 0)`, which must lie within its radius. It is called only for bullets that come near
    /// a target.
    ///
    /// ```
    /// use kasuri::bullets::{Bullet, Pool, Scanned, scan};
    /// use kasuri::{Ellipse, Point, Rotation};
    ///
    /// let mut pool = Pool::new();
    /// pool.spawn(Bullet::new([0.0, 0.0], 10.0).velocity([0.0, 100.0]))?;
    /// pool.advance(1.0)?;
    ///
    /// let needles = pool.swept_shapes(|bullet| Ellipse::new([0.0, 0.0], [10.0, 1.0], Rotation::towards(bullet.velocity)));
    /// let mut scanned = Scanned::default();
    /// scan(Point::new([0.0, 60.0]), 0.0, &needles, &mut scanned);
    /// assert_eq!(scanned.hits[0].time, 0.5);
    /// scan(Point::new([5.0, 60.0]), 0.0, &needles, &mut scanned);
    /// assert!(scanned.hits.is_empty());
    /// # Ok::<(), kasuri::Error>(())
    /// ```
    #[inline]
    pub fn swept_shapes<S: AsShape + Clone + Into<Shape>>(
        &self,
        shape: impl Fn(Bullet<&T>) -> S,
    ) -> impl Bullets<Key = BulletId, Item = Bullet> {
        shaped(self.swept(), move |id| {
            self.get(id).map(|bullet| Swept::new(shape(bullet), bullet.previous, bullet.position))
        })
    }

    /// Sets the rule of [`count_grazes`](Self::count_grazes). The default is [`Repeat::ONCE`].
    pub fn set_graze_rule(&mut self, rule: Repeat) {
        self.graze_counts().ledger.rule = rule;
    }

    /// Keeps only those grazes of a scan that count by the [graze rule](Self::set_graze_rule), and records them. The
    /// pool has a tally for each bullet and each `player`, and each advance is one frame.
    pub fn count_grazes(&mut self, player: u32, scanned: &mut Scanned<BulletId>) {
        scanned.grazes.retain(|&id| self.find(id).is_some());
        let GrazeCounts { ledger, frame } = self.graze_counts();
        scanned.grazes.retain(|&id| ledger.counts(id, player, *frame));
        scanned.approaches.retain(|it| scanned.grazes.binary_search(&it.bullet).is_ok());
    }

    fn graze_counts(&mut self) -> &mut GrazeCounts {
        self.grazes
            .get_or_insert_with(|| GrazeCounts { ledger: Ledger::new(Repeat::ONCE), frame: 0 })
    }

    #[inline]
    fn find(&self, id: BulletId) -> Option<usize> {
        self.rows.ids.binary_search(&id).ok().filter(|&row| self.users[row].is_some())
    }

    #[inline]
    fn remove_row(&mut self, row: usize) -> Option<Bullet<T>> {
        let user = self.users[row].take()?;
        let bullet = self.rows.get(row).user(user);
        self.rows.remove(row);
        self.grazes.iter_mut().for_each(|grazes| grazes.ledger.forget(self.rows.ids[row]));
        Some(bullet)
    }

    /// Removes a bullet and returns it, or returns `None` if the id is stale.
    pub fn remove(&mut self, id: BulletId) -> Option<Bullet<T>> {
        self.remove_row(self.find(id)?)
    }

    /// Removes each bullet for which `keep` returns false.
    pub fn retain(&mut self, mut keep: impl FnMut(BulletId, Bullet<&mut T>) -> bool) {
        for row in 0..self.rows.ids.len() {
            let id = self.rows.ids[row];
            if self.users[row].as_mut().is_some_and(|user| !keep(id, self.rows.get(row).user(user)))
            {
                self.remove_row(row);
            }
        }
    }

    /// Removes all bullets. Their ids stay stale.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.users.clear();
        self.grazes.iter_mut().for_each(|grazes| grazes.ledger.clear());
    }

    /// The number of bullets.
    pub fn len(&self) -> usize {
        self.rows.count()
    }

    /// Whether there are no bullets.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The bullet with this id, or `None` if the id is stale.
    #[inline]
    pub fn get(&self, id: BulletId) -> Option<Bullet<&T>> {
        self.get_row(self.find(id)?)
    }

    #[inline(always)]
    fn get_row(&self, row: usize) -> Option<Bullet<&T>> {
        self.users[row].as_ref().map(|user| self.rows.get(row).user(user))
    }

    /// The game's own value for a bullet, or `None` if the id is stale.
    #[inline]
    pub fn user_mut(&mut self, id: BulletId) -> Option<&mut T> {
        self.find(id).and_then(|row| self.users[row].as_mut())
    }

    /// All bullets with their ids.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (BulletId, Bullet<&T>)> {
        self.rows.ids.iter().enumerate().filter_map(|(row, &id)| Some((id, self.get_row(row)?)))
    }

    /// Changes a bullet, for example to steer, move or resize it. A bullet that is moved is swept to
    /// its new position, unless you also set its [`previous`](Bullet::previous) position.
    ///
    /// # Errors
    /// Fails if the id is stale, or if [`spawn`](Self::spawn) would refuse the result. Only the game's
    /// own value is changed in that case.
    #[inline]
    pub fn edit(
        &mut self,
        id: BulletId,
        change: impl FnOnce(&mut Bullet<&mut T>),
    ) -> Result<(), Error> {
        self.edit_row(self.find(id).ok_or(Error::StaleBullet)?, change)
    }

    /// Changes every bullet, as [`edit`](Self::edit) does.
    ///
    /// # Errors
    /// The error names the first bullet whose change is refused, by the bits of its id. The other
    /// bullets are still changed.
    #[inline]
    pub fn edit_all(
        &mut self,
        mut change: impl FnMut(BulletId, &mut Bullet<&mut T>),
    ) -> Result<(), Error> {
        let mut outcome = Ok(());
        for row in 0..self.rows.ids.len() {
            let id = self.rows.ids[row];
            if let Err(error) = self.edit_row(row, |bullet| change(id, bullet))
                && outcome.is_ok()
            {
                outcome = Err(error.in_list("bullet", id.0 as usize));
            }
        }
        outcome
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn edit_row(
        &mut self,
        row: usize,
        change: impl FnOnce(&mut Bullet<&mut T>),
    ) -> Result<(), Error> {
        let Some(user) = &mut self.users[row] else { return Ok(()) };
        let mut bullet = self.rows.get(row).user(user);
        change(&mut bullet);
        let bullet = bullet.user(());
        self.checked(bullet).map(|bullet| self.rows.set(row, &bullet))
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: PartialEq> PartialEq for Pool<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.spawned, &self.kinds, &self.homing_targets, &self.grazes)
            == (other.spawned, &other.kinds, &other.homing_targets, &other.grazes)
            && self.iter().eq(other.iter())
    }
}

impl<T: Clone> Clone for Pool<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::new();
        clone.clone_from(self);
        clone
    }

    /// Reuses this pool's memory, so that a rollback does not allocate.
    fn clone_from(&mut self, source: &Self) {
        self.rows.copy_from(&source.rows);
        self.users.clear();
        self.users.reserve_exact(self.rows.ids.capacity());
        self.users.extend_from_slice(&source.users);
        copy_into(&mut self.kinds, &source.kinds);
        copy_into(&mut self.homing_targets, &source.homing_targets);
        self.spawned = source.spawned;
        match (&mut self.grazes, &source.grazes) {
            (Some(own), Some(other)) => {
                own.ledger.clone_from(&other.ledger);
                own.frame = other.frame;
            }
            (own, other) => own.clone_from(other),
        }
    }
}
