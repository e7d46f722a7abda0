//! Turns a `KasuriBullets` into a list for the core library.

use kasuri::bullets::{Bullet, BulletId, Bullets, DynCircles, ShapeTable, Swept, from_fn, shaped};
use kasuri::{Circle, Mask, Point, Pose, Shape, Vec2};

use super::circles::{CircleFields, ConversionBuffers, Radii};
use super::{KasuriBullets, KasuriPool};
use crate::boundary::{CallResult, Failure, Options};
use crate::field::{LazyField, Strided};
use crate::shapes::transformed;
use crate::{KasuriField, KasuriShape};

/// A longer table is not converted in each call if the list has its own radii.
const MAX_EAGER_SHAPES: usize = 32;

/// Gives the body of a bullet of any shape.
type AnyBody<'a> = dyn Fn(usize) -> Option<Swept<Shape>> + Sync + 'a;

/// Identifies a bullet in results: an index or a pool id.
pub(crate) trait BulletKey: Copy + Send + 'static {
    fn bits(self) -> u64;
}

impl BulletKey for usize {
    fn bits(self) -> u64 {
        self as u64
    }
}

impl BulletKey for BulletId {
    fn bits(self) -> u64 {
        self.to_bits()
    }
}

/// An operation on a list of bullets. It is compiled for each kind of body.
pub(crate) trait BulletTask: Sized {
    fn run<B: Bullets<Key: BulletKey> + Sync>(self, bullets: B) -> CallResult;

    /// Runs the task on a list whose bullets have graze margins. Most tasks ignore those.
    fn run_with_margins<B: Bullets<Key = usize, Item = usize> + Sync>(
        self,
        bullets: B,
        _: LazyField<'_>,
    ) -> CallResult {
        self.run(bullets)
    }

    /// How much too large a bounding radius may be, if few more bullets are to survive the cull.
    fn radius_slack(&self) -> f32 {
        0.0
    }
}

/// The scratch memory of one list.
#[derive(Debug, Default)]
pub(crate) struct ListBuffers {
    conversions: ConversionBuffers,
    table: ShapeTable,
    shapes: Vec<Option<Shape>>,
}

/// A validated `KasuriBullets`.
#[allow(clippy::large_enum_variant, reason = "a frame must not allocate")]
pub(crate) enum BulletLayout<'a> {
    Pool { pool: &'a KasuriPool, is_still: bool, groups: Mask },
    Fields(BulletFields<'a>),
}

pub(crate) struct BulletFields<'a> {
    count: usize,
    circles: Option<CircleFields<'a>>,
    radius: Option<LazyField<'a>>,
    shapes: Option<Strided<'a, KasuriShape>>,
    kinds: Option<LazyField<'a>>,
    angle: Option<LazyField<'a>>,
    /// The flags, the bits of them that count, and whether a live bullet has any of those.
    alive: Option<(LazyField<'a>, u64, bool)>,
    groups: Option<(LazyField<'a>, u64)>,
    margins: Option<LazyField<'a>>,
    pub(super) owners: Option<LazyField<'a>>,
}

impl<'a> BulletLayout<'a> {
    /// # Safety
    /// The header's pointer rules hold for the list and all that it points to.
    pub(crate) unsafe fn of(list: *const KasuriBullets, name: &'static str) -> CallResult<Self> {
        // SAFETY: the caller guarantees the same conditions.
        unsafe {
            Self::read(&KasuriBullets::read(list, name)?).map_err(|failure| failure.context(name))
        }
    }

    #[cfg_attr(not(optimize_for_size), inline(always))]
    unsafe fn read(list: &KasuriBullets) -> CallResult<Self> {
        let &KasuriBullets { count, x, y, radius, from_x, from_y, alive, .. } = list;
        let &KasuriBullets { shape, angle, shape_index, groups, margins, owners, .. } = list;
        let has = KasuriField::is_present;
        // SAFETY: the caller guarantees a valid pool, and that each field has `count` values of its
        // type. A table of shapes has `shape_count`.
        unsafe {
            if let Some(pool) = list.pool.as_ref() {
                let circles = [x, y, radius, from_x, from_y];
                let others = [alive, shape, angle, shape_index, groups, margins, owners];
                if circles.into_iter().chain(others).any(has) {
                    return Err(Failure::invalid("a pool goes with no fields"));
                }
                return Ok(Self::Pool {
                    pool,
                    is_still: list.pool_is_still != 0,
                    groups: Mask::from_bits(list.group_mask),
                });
            }
            let (is_swept, has_no_shapes) = (has(from_x) || has(from_y), !has(shape));
            if has_no_shapes && count > 0 && (has(angle) || has(shape_index)) {
                return Err(Failure::Null("shape"));
            }
            let mut fields = BulletFields {
                count,
                circles: None,
                radius: None,
                shapes: None,
                kinds: None,
                angle: None,
                alive: None,
                groups: None,
                margins: has(margins).then(|| margins.numbers(count, "margins")).transpose()?,
                owners: has(owners).then(|| owners.integers(count, "owners")).transpose()?,
            };
            let from = if is_swept {
                Some([from_x.numbers(count, "from_x")?, from_y.numbers(count, "from_y")?])
            } else {
                None
            };
            if has(alive) {
                let bits = if list.alive_bits == 0 { u64::MAX } else { list.alive_bits.into() };
                fields.alive =
                    Some((alive.flags(count, "alive")?, bits, list.alive_is_inverted == 0));
            }
            if has(groups) {
                fields.groups = Some((groups.integers(count, "groups")?, list.group_mask.into()));
            }
            if has_no_shapes || is_swept || has(radius) || has(x) || has(y) {
                fields.circles = Some(CircleFields {
                    count,
                    position: [x.numbers(count, "x")?, y.numbers(count, "y")?],
                    from,
                });
            }
            if has_no_shapes || has(radius) {
                fields.radius = Some(radius.numbers(count, "radius")?);
            }
            if has(shape) {
                fields.shapes = Some(
                    shape
                        .shapes(if has(shape_index) { list.shape_count } else { count }, "shape")?,
                );
                fields.kinds = has(shape_index)
                    .then(|| shape_index.integers(count, "shape_index"))
                    .transpose()?;
                fields.angle = has(angle).then(|| angle.numbers(count, "angle")).transpose()?;
            }
            Ok(Self::Fields(fields))
        }
    }

    pub(super) fn fields(&self) -> Option<&BulletFields<'a>> {
        if let Self::Fields(fields) = self { Some(fields) } else { None }
    }

    /// Whether a scan of this list gains from threads.
    #[cfg(feature = "threads")]
    pub(super) fn is_worth_threads(&self) -> bool {
        let (len, is_soa) = match self {
            Self::Pool { pool, .. } => (pool.inner.len(), true),
            Self::Fields(fields) => (
                fields.count,
                fields.radius.is_some() && fields.circles.is_some_and(|it| it.is_soa()),
            ),
        };
        len >= kasuri::bullets::MIN_PARALLEL_BULLETS[usize::from(is_soa)]
    }

    pub(crate) fn run(&self, buffers: &mut ListBuffers, task: impl BulletTask) -> CallResult {
        let fields = match self {
            &Self::Pool { pool, is_still, groups } => {
                let keep = move |bullet: Bullet| groups == Mask::ALL || bullet.is_in(groups);
                return match is_still {
                    true => task.run(pool.inner.still().filter(keep)),
                    false => task.run(pool.inner.swept().filter(keep)),
                };
            }
            Self::Fields(fields) => fields,
        };
        let ListBuffers { conversions, table, shapes } = buffers;
        let kinds =
            fields.kinds.filter(|_| fields.circles.is_some() && fields.convert_table(table));
        let radii = fields
            .radius
            .map(Radii::of_field)
            .or(kinds.map(|kinds| Radii::of_kinds(kinds, table.radii(), task.radius_slack())));
        let (mut task, mut result) = (Some(task), Ok(()));
        // Every task is compiled for each type of list. So all but the usual layouts share one type.
        let mut run = |list: DynCircles<'_>, body: Option<&AnyBody<'_>>| {
            let Some(task) = task.take() else { return };
            let list = list.filter(|index| fields.keeps(index));
            let local = |index: usize| match (fields.shapes, fields.radius) {
                (None, Some(radius)) => {
                    Some(fields.swept(index, Circle::new(Vec2::ZERO, radius.float(index)).into()))
                }
                _ => Some(fields.swept(index, fields.local_shape(index)?)),
            };
            let any = shaped(list, body.unwrap_or(&local));
            result = match (fields.margins, kinds, fields.shapes) {
                (Some(margins), ..) => task.run_with_margins(any, margins),
                (_, Some(kinds), _) => task.run(shaped(
                    list,
                    #[inline(always)]
                    |index| {
                        let (from, to) = fields.path(index);
                        table
                            .place(kinds.bits(index).unwrap_or(u64::MAX), to, fields.angle(index))
                            .swept_from(from)
                    },
                )),
                (.., Some(_)) => task.run(any),
                (.., None) => task.run(list),
            };
        };
        if let (Some(circles), Some(radii)) = (&fields.circles, radii) {
            circles.run(radii, conversions, &mut |list| run(list, None));
        } else {
            let converted = fields.convert_shapes(shapes);
            let swept: &AnyBody<'_> = &|index| Some(fields.swept(index, shapes[index].clone()?));
            if converted.is_ok() && fields.circles.is_some_and(|it| it.from.is_some()) {
                run(DynCircles::new(&from_fn(fields.count, swept)), Some(swept));
            } else if let (Ok(()), Some(task)) = (&converted, task) {
                // These shapes are in world space already. Placing a polygon again would allocate.
                let still = from_fn(fields.count, |index| shapes[index].as_ref());
                result = match fields.margins {
                    Some(margins) => task.run_with_margins(still, margins),
                    None => task.run(still),
                };
            }
            result = converted.and(result);
            // Scratch memory must not keep a polygon or a beam of the game's alive.
            shapes.clear();
        }
        table.set_shapes(None::<Shape>);
        result
    }
}

impl BulletFields<'_> {
    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn keeps(&self, index: usize) -> bool {
        self.alive.as_ref().is_none_or(|(flags, bits, is_set)| {
            flags.bits(index).is_some_and(|it| (it & bits != 0) == *is_set)
        }) && self
            .groups
            .as_ref()
            .is_none_or(|(groups, mask)| groups.bits(index).is_some_and(|it| it & mask != 0))
    }

    /// Converts the shape of every live bullet. It is in local space only if the bullet is swept.
    fn convert_shapes(&self, converted: &mut Vec<Option<Shape>>) -> CallResult {
        let is_still = self.circles.is_none_or(|it| it.from.is_none());
        converted.resize(self.count, None);
        for (index, slot) in converted.iter_mut().enumerate().filter(|it| self.keeps(it.0)) {
            *slot = match (self.kinds, self.shapes.and_then(|shapes| shapes.get(index))) {
                // SAFETY: only `BulletLayout::read` makes this struct, and its caller guarantees valid shapes.
                (None, Some(shape)) => Some(
                    unsafe { shape.get() }.map_err(|it| it.context(format!("bullet {index}")))?,
                ),
                _ => self.local_shape(index),
            };
            if is_still && (self.circles.is_some() || self.angle.is_some()) {
                *slot = slot
                    .take()
                    .map(|it| transformed(it, Pose::new(self.path(index).1, self.angle(index))));
            }
        }
        Ok(())
    }

    /// Converts the table of shapes, and returns true, unless it is quicker to convert those of near bullets.
    fn convert_table(&self, table: &mut ShapeTable) -> bool {
        let shapes =
            self.shapes.filter(|shapes| self.radius.is_none() || shapes.len() <= MAX_EAGER_SHAPES);
        let nothing = || Point::new([f32::NAN; 2]).into();
        // SAFETY: only `BulletLayout::read` makes this struct, and its caller guarantees valid shapes.
        let convert = |shape: KasuriShape| unsafe { shape.get_if_valid() }.unwrap_or_else(nothing);
        shapes.map(|shapes| table.set_shapes(shapes.iter().map(convert))).is_some()
    }

    /// A bullet's shape in local space, or `None` if it has no valid one.
    fn local_shape(&self, index: usize) -> Option<Shape> {
        let index = self.kinds.map_or(Some(index), |kinds| kinds.bits(index)?.try_into().ok())?;
        // SAFETY: only `BulletLayout::read` makes this struct, and its caller guarantees valid shapes.
        unsafe { self.shapes?.get(index)?.get_if_valid() }
    }

    /// A bullet's previous position and its current one.
    #[cfg_attr(not(optimize_for_size), inline(always))]
    fn path(&self, index: usize) -> (Vec2, Vec2) {
        let Some(CircleFields { position, from, .. }) = &self.circles else {
            return Default::default();
        };
        let point = |[x, y]: &[LazyField<'_>; 2]| Vec2::new(x.float(index), y.float(index));
        let to = point(position);
        (from.as_ref().map_or(to, point), to)
    }

    #[inline(always)]
    fn angle(&self, index: usize) -> f32 {
        self.angle.as_ref().map_or(0.0, |angle| angle.float(index))
    }

    fn swept<S>(&self, index: usize, shape: S) -> Swept<S> {
        let (from, to) = self.path(index);
        Swept::new(shape, from, to).rotation(self.angle(index))
    }
}
