//! A pool's bullets as a struct of arrays, sorted by id.
//!
//! Removing a bullet only leaves a gap, whose radius is NaN. The arrays are compacted once there are
//! many gaps. Swapping in the last bullet would be simpler, but would change the order of results.

use super::{Bullet, BulletId};
use crate::bullets::Columns;
use crate::bullets::columns::Radii;
use crate::math::Vec2;
use crate::util::buffers::copy_into;

/// At the start of a frame, at most one row in this number is a gap.
const ROWS_PER_GAP: usize = 4;

const POSITION: usize = 0;
const PREVIOUS: usize = 2;
const VELOCITY: usize = 4;
const RADIUS: usize = 6;
/// The column with the radius of a harmful bullet, and otherwise NaN.
const REACH: usize = 7;

#[derive(Debug)]
pub(super) struct PoolColumns<T> {
    numbers: [Vec<f32>; 8],
    harmless_frames: Vec<u32>,
    pub(super) ids: Vec<BulletId>,
    /// Whether the bullet is resistant, and the game's value. It is `None` for a gap.
    details: Vec<Option<(bool, T)>>,
    gaps: usize,
    /// False if no bullet is counting down its harmless frames.
    may_wake: bool,
}

impl<T> PoolColumns<T> {
    pub(super) const fn new() -> Self {
        Self {
            numbers: [const { Vec::new() }; 8],
            harmless_frames: Vec::new(),
            ids: Vec::new(),
            details: Vec::new(),
            gaps: 0,
            may_wake: false,
        }
    }

    /// The number of bullets.
    #[inline]
    pub(super) fn count(&self) -> usize {
        self.ids.len() - self.gaps
    }

    #[inline]
    pub(super) fn find(&self, id: BulletId) -> Option<usize> {
        self.ids.binary_search(&id).ok().filter(|&row| self.details[row].is_some())
    }

    #[inline]
    fn pair(&self, first: usize) -> [&[f32]; 2] {
        [&self.numbers[first], &self.numbers[first + 1]]
    }

    /// All bullets at their current positions.
    #[inline]
    pub(super) fn all(&self) -> Columns<'_> {
        Columns { at: self.pair(POSITION), radii: Radii::Each(&self.numbers[RADIUS]), from: None }
    }

    #[inline]
    pub(super) fn harmful(&self, swept: bool) -> Columns<'_> {
        Columns {
            radii: Radii::Each(&self.numbers[REACH]),
            from: swept.then(|| self.pair(PREVIOUS)),
            ..self.all()
        }
    }

    #[inline(always)]
    fn plain(&self, row: usize) -> Bullet {
        let vector =
            |first: usize| Vec2::new(self.numbers[first][row], self.numbers[first + 1][row]);
        Bullet {
            previous: vector(PREVIOUS),
            velocity: vector(VELOCITY),
            harmless_frames: self.harmless_frames[row],
            ..Bullet::new(vector(POSITION), self.numbers[RADIUS][row])
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, row: usize) -> Option<Bullet<&T>> {
        let (resistant, user) = self.details[row].as_ref()?;
        Some(self.plain(row).resistant(*resistant).user(user))
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, row: usize) -> Option<Bullet<&mut T>> {
        let plain = self.plain(row);
        let (resistant, user) = self.details[row].as_mut()?;
        Some(plain.resistant(*resistant).user(user))
    }

    /// Overwrites a row, which must not be a gap.
    #[inline(always)]
    pub(super) fn set(&mut self, row: usize, bullet: Bullet) {
        self.numbers
            .iter_mut()
            .zip(numbers(&bullet))
            .for_each(|(column, number)| column[row] = number);
        self.harmless_frames[row] = bullet.harmless_frames;
        self.may_wake |= is_waking(bullet.harmless_frames);
        if let Some((resistant, _)) = &mut self.details[row] {
            *resistant = bullet.resistant;
        }
    }

    /// Appends a bullet. Its id must be above all others.
    #[inline]
    pub(super) fn push(&mut self, id: BulletId, bullet: Bullet<T>) {
        debug_assert!(self.ids.last().is_none_or(|&last| last < id));
        // With capacity for the gaps too, memory depends only on the number of bullets.
        let rows = (self.count() + 1) * ROWS_PER_GAP / (ROWS_PER_GAP - 1) + 1;
        if rows > self.ids.capacity() {
            self.reserve_rows(rows + rows / 4 + 8);
        } else if self.ids.len() == self.ids.capacity() {
            self.close_gaps();
        }
        self.numbers
            .iter_mut()
            .zip(numbers(&bullet))
            .for_each(|(column, number)| column.push(number));
        self.harmless_frames.push(bullet.harmless_frames);
        self.may_wake |= is_waking(bullet.harmless_frames);
        self.ids.push(id);
        self.details.push(Some((bullet.resistant, bullet.user)));
    }

    #[cold]
    fn reserve_rows(&mut self, rows: usize) {
        let more = rows - self.ids.len();
        self.ids.reserve_exact(more);
        self.numbers.iter_mut().for_each(|column| column.reserve_exact(more));
        self.harmless_frames.reserve_exact(more);
        self.details.reserve_exact(more);
    }

    #[inline]
    pub(super) fn remove(&mut self, row: usize) -> Option<Bullet<T>> {
        let (resistant, user) = self.details[row].take()?;
        let bullet = self.plain(row).resistant(resistant).user(user);
        self.set(row, Bullet::new([f32::NAN; 2], f32::NAN));
        self.gaps += 1;
        Some(bullet)
    }

    pub(super) fn clear(&mut self) {
        self.numbers.iter_mut().for_each(Vec::clear);
        self.harmless_frames.clear();
        self.ids.clear();
        self.details.clear();
        self.gaps = 0;
    }

    fn close_gaps(&mut self) {
        fn close<C: Copy>(column: &mut Vec<C>, radii: &[f32]) {
            let mut kept = 0;
            for (row, radius) in radii.iter().enumerate() {
                column[kept] = column[row];
                kept += usize::from(!radius.is_nan());
            }
            column.truncate(kept);
        }
        let mut radii = std::mem::take(&mut self.numbers[RADIUS]);
        self.numbers
            .iter_mut()
            .filter(|column| !column.is_empty())
            .for_each(|column| close(column, &radii));
        close(&mut self.harmless_frames, &radii);
        close(&mut self.ids, &radii);
        self.details.retain(Option::is_some);
        radii.retain(|radius| !radius.is_nan());
        (self.numbers[RADIUS], self.gaps) = (radii, 0);
    }

    pub(super) fn advance(&mut self, time: f32) {
        if self.gaps * ROWS_PER_GAP > self.ids.len() {
            self.close_gaps();
        }
        let [x, y, previous_x, previous_y, by_x, by_y, radius, reach] = &mut self.numbers;
        for (now, before, velocity) in [(x, previous_x, by_x), (y, previous_y, by_y)] {
            std::mem::swap(now, before);
            for ((now, before), velocity) in now.iter_mut().zip(&*before).zip(&*velocity) {
                *now = before + velocity * time;
            }
        }
        if std::mem::take(&mut self.may_wake) {
            for ((frames, reach), &radius) in
                self.harmless_frames.iter_mut().zip(reach).zip(&*radius)
            {
                *frames -= u32::from(is_waking(*frames));
                *reach = if *frames == 0 { radius } else { f32::NAN };
                self.may_wake |= is_waking(*frames);
            }
        }
    }
}

impl<T: Clone> PoolColumns<T> {
    /// Copies `source` without freeing this pool's memory.
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.clear();
        if source.ids.capacity() > self.ids.capacity() {
            self.reserve_rows(source.ids.capacity());
        }
        self.numbers.iter_mut().zip(&source.numbers).for_each(|(own, other)| copy_into(own, other));
        copy_into(&mut self.harmless_frames, &source.harmless_frames);
        copy_into(&mut self.ids, &source.ids);
        copy_into(&mut self.details, &source.details);
        (self.gaps, self.may_wake) = (source.gaps, source.may_wake);
    }
}

#[inline(always)]
fn is_waking(harmless_frames: u32) -> bool {
    (1..u32::MAX).contains(&harmless_frames)
}

#[inline(always)]
fn numbers<T>(bullet: &Bullet<T>) -> [f32; 8] {
    let &Bullet { position, previous, velocity, radius, .. } = bullet;
    let reach = if bullet.harmless_frames == 0 { radius } else { f32::NAN };
    [position.x, position.y, previous.x, previous.y, velocity.x, velocity.y, radius, reach]
}
