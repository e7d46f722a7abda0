//! A ready-made pool of round bullets.

mod bullet;
mod columns;
#[cfg(feature = "serde")]
mod stored;

pub use bullet::{Bullet, BulletId};
use columns::PoolColumns;

use super::scan::visit;
use super::source::{Keyed, Source, Take};
use super::{Bullets, Columns, Swept, shaped};
use crate::error::Error;
use crate::query::{SweptShape, overlaps};
use crate::shape::{Aabb, AsShape, Circle, Shape, ShapeRef, validate};
use crate::util::buffers::push;

/// Culling skips this number of bullets at once if all of their centres are inside.
const CULL_BLOCK: usize = 32;
/// The limit of the id counter. Only a damaged snapshot comes near it.
const MAX_SPAWNED: u64 = u64::MAX / 2;

/// A pool of round bullets that fly in straight lines, for games that have no arrays of their own yet.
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
    rows: PoolColumns<T>,
    spawned: u64,
    /// Scratch space for the rows that a shape touches.
    touched: Vec<usize>,
}

impl<T> Pool<T> {
    /// An empty pool.
    pub const fn new() -> Self {
        Self { rows: PoolColumns::new(), spawned: 0, touched: Vec::new() }
    }

    /// Adds a bullet and returns its id.
    ///
    /// # Errors
    /// Fails if the radius is negative, or if a number is NaN, infinite or beyond
    /// [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    #[inline]
    pub fn spawn(&mut self, bullet: Bullet<T>) -> Result<BulletId, Error> {
        let bullet = Bullet { previous: bullet.position, ..bullet };
        bullet.check()?;
        if self.spawned == MAX_SPAWNED {
            return Err(Error::Unsuitable { what: "a bullet's id", must_be: "below 2^63" });
        }
        self.spawned += 1;
        self.rows.push(BulletId(self.spawned), bullet);
        Ok(BulletId(self.spawned))
    }

    /// Starts a frame: moves every bullet by `velocity * time`, and counts down its harmless frames. If
    /// velocities are per frame, pass 1.
    ///
    /// # Errors
    /// Fails if `time` is NaN, infinite or beyond [`MAX_COORDINATE`](crate::MAX_COORDINATE).
    pub fn advance(&mut self, time: f32) -> Result<(), Error> {
        validate::coordinate("time", time).map(|()| self.rows.advance(time))
    }

    /// The harmful bullets, swept over the last advance, for a [`scan`](super::scan()) or a
    /// [`Crossfire`](super::Crossfire).
    #[inline]
    pub fn swept(&self) -> impl Bullets<Key = BulletId> + Copy {
        Harmful { columns: self.rows.harmful(true), ids: &self.rows.ids }
    }

    /// The harmful bullets at their current positions. This is slightly faster than
    /// [`swept`](Self::swept), but a fast bullet can tunnel through a target between two frames.
    #[inline]
    pub fn still(&self) -> impl Bullets<Key = BulletId> + Copy {
        Harmful { columns: self.rows.harmful(false), ids: &self.rows.ids }
    }

    /// The [swept](Self::swept) bullets, with shapes that are not round. `shape` gives a bullet's shape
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
    ) -> impl Bullets<Key = BulletId> {
        shaped(self.swept(), move |id| {
            self.get(id).map(|bullet| Swept::new(shape(bullet), bullet.previous, bullet.position))
        })
    }

    /// Removes the bullets that are completely outside a box. `removed` is cleared, and then gets them.
    /// Call this after the frame's scans, since a bullet may hit something on its way out.
    ///
    /// # Errors
    /// Fails if the box is not [valid](crate::Shape::validate).
    pub fn cull(
        &mut self,
        bounds: Aabb,
        removed: &mut Vec<(BulletId, Bullet<T>)>,
    ) -> Result<(), Error> {
        validate::shape(ShapeRef::Aabb(bounds))?;
        let Aabb { min, max } = bounds;
        removed.clear();
        for first in (0..self.rows.ids.len()).step_by(CULL_BLOCK) {
            let block = first..self.rows.ids.len().min(first + CULL_BLOCK);
            let [x, y] = self.rows.all().at.map(|column| &column[block.clone()]);
            let is_outside =
                |(&x, &y): (&f32, &f32)| (x < min.x) | (x > max.x) | (y < min.y) | (y > max.y);
            if x.iter().zip(y).fold(false, |any, center| any | is_outside(center)) {
                for row in block {
                    let circle = self
                        .rows
                        .get(row)
                        .map(|bullet| Circle::new(bullet.position, bullet.radius));
                    if circle.is_some_and(|circle| !overlaps(circle, bounds)) {
                        self.move_out(row, removed);
                    }
                }
            }
        }
        Ok(())
    }

    /// Removes the bullets whose circles touch a shape, including harmless ones, but not resistant
    /// ones. `removed` is cleared, and then gets them.
    pub fn cancel(&mut self, shape: impl AsShape, removed: &mut Vec<(BulletId, Bullet<T>)>) {
        let mut touched = std::mem::take(&mut self.touched);
        touched.clear();
        let all = self.rows.all();
        visit(
            &SweptShape::still(ShapeRef::of(&shape)),
            0.0,
            (&all, 0..all.len()),
            |row, _| push(&mut touched, row),
            |_| {},
        );
        removed.clear();
        for &row in &touched {
            if self.rows.get(row).is_some_and(|bullet| !bullet.resistant) {
                self.move_out(row, removed);
            }
        }
        self.touched = touched;
    }

    fn move_out(&mut self, row: usize, removed: &mut Vec<(BulletId, Bullet<T>)>) {
        removed.extend(self.rows.remove(row).map(|bullet| (self.rows.ids[row], bullet)));
    }

    /// Removes a bullet and returns it, or returns `None` if the id is stale.
    pub fn remove(&mut self, id: BulletId) -> Option<Bullet<T>> {
        self.rows.remove(self.rows.find(id)?)
    }

    /// Removes each bullet for which `keep` returns false, such as those that have expired.
    pub fn retain(&mut self, mut keep: impl FnMut(BulletId, Bullet<&mut T>) -> bool) {
        for row in 0..self.rows.ids.len() {
            let id = self.rows.ids[row];
            if self.rows.get_mut(row).is_some_and(|bullet| !keep(id, bullet)) {
                self.rows.remove(row);
            }
        }
    }

    /// Removes all bullets. Their ids stay stale.
    pub fn clear(&mut self) {
        self.rows.clear();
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
        self.rows.get(self.rows.find(id)?)
    }

    /// The game's own value for a bullet, or `None` if the id is stale.
    #[inline]
    pub fn user_mut(&mut self, id: BulletId) -> Option<&mut T> {
        Some(self.rows.get_mut(self.rows.find(id)?)?.user)
    }

    /// All bullets with their ids, for example for drawing.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (BulletId, Bullet<&T>)> {
        self.rows.ids.iter().enumerate().filter_map(|(row, &id)| Some((id, self.rows.get(row)?)))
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
        self.edit_row(self.rows.find(id).ok_or(Error::StaleBullet)?, change)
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

    #[inline(always)]
    fn edit_row(
        &mut self,
        row: usize,
        change: impl FnOnce(&mut Bullet<&mut T>),
    ) -> Result<(), Error> {
        let Some(mut bullet) = self.rows.get_mut(row) else { return Ok(()) };
        change(&mut bullet);
        let bullet = bullet.user(());
        bullet.check().map(|()| self.rows.set(row, bullet))
    }
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: PartialEq> PartialEq for Pool<T> {
    fn eq(&self, other: &Self) -> bool {
        self.spawned == other.spawned && self.iter().eq(other.iter())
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
        self.spawned = source.spawned;
    }
}

#[derive(Clone, Copy)]
struct Harmful<'a> {
    columns: Columns<'a>,
    ids: &'a Vec<BulletId>,
}

impl Source for Harmful<'_> {
    type Body = Swept<Circle>;
    const IS_IN_COLUMNS: bool = true;

    #[inline]
    fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    fn capacity(&self) -> usize {
        self.ids.capacity()
    }

    #[inline(always)]
    fn body(&self, index: usize) -> Swept<Circle> {
        self.columns.body(index)
    }

    #[inline]
    fn feed(&self, span: std::ops::Range<usize>, take: Take<'_>) {
        self.columns.feed(span, take);
    }
}

impl Bullets for Harmful<'_> {
    type Key = BulletId;
}

impl Keyed<BulletId> for Harmful<'_> {
    #[inline]
    fn key(&self, index: usize) -> BulletId {
        self.ids[index]
    }
}
