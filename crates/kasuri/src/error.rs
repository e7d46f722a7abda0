use std::fmt;

/// The largest coordinate or size that a [`World`](crate::World) stores.
pub const MAX_COORDINATE: f32 = 1e9;

/// The reason why a call failed. A failed call changes nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is NaN or infinite.
    #[non_exhaustive]
    NotFinite {
        /// Which number, such as "center x".
        what: &'static str,
        /// The number's value.
        value: f32,
    },
    /// A radius, width or height is below zero.
    #[non_exhaustive]
    NegativeSize {
        /// Which size, such as "radius".
        what: &'static str,
        /// The size's value.
        value: f32,
    },
    /// A coordinate or size lies beyond [`MAX_COORDINATE`].
    #[non_exhaustive]
    OutOfRange {
        /// Which number, such as "position y".
        what: &'static str,
        /// The number's value.
        value: f32,
    },
    /// A polygon has no points.
    EmptyPolygon,
    /// Two edges of a polygon cross. Edge `i` runs from point `i` to the next.
    #[non_exhaustive]
    EdgesCross {
        /// The earlier edge.
        first: usize,
        /// The later edge.
        second: usize,
    },
    /// A layer's number is not in `0..32`.
    #[non_exhaustive]
    NoSuchLayer {
        /// The number that was given.
        number: u32,
    },
    /// The handle's collider has been removed.
    StaleHandle,
    /// The id's bullet has been removed.
    StaleBullet,
    /// The id's agent has been removed from its crowd.
    StaleAgent,
    /// A tile's number has not been defined in the map.
    #[non_exhaustive]
    NoSuchTile {
        /// The number that was given.
        number: u16,
    },
    /// A value is valid in itself, but not for this use.
    #[non_exhaustive]
    Unsuitable {
        /// The value's role, such as "a mover's shape".
        what: &'static str,
        /// The requirement, such as "convex".
        must_be: &'static str,
    },
    /// Slices that belong together differ in length.
    #[non_exhaustive]
    UnequalLengths {
        /// The length of the first slice.
        expected: usize,
        /// The length of the slice that differs.
        found: usize,
    },
    /// A count is above its limit.
    #[non_exhaustive]
    TooMany {
        /// What was counted, such as "colliders".
        what: &'static str,
        /// The maximum count.
        limit: usize,
    },
    /// One element of a list is invalid, so the whole list was refused.
    #[non_exhaustive]
    InList {
        /// What the element is, such as "point".
        what: &'static str,
        /// The element's index, from 0.
        index: usize,
        /// What is wrong with the element.
        cause: Box<Error>,
    },
}

impl Error {
    /// An [`Unsuitable`](Self::Unsuitable) error, for code that builds on Kasuri.
    pub const fn unsuitable(what: &'static str, must_be: &'static str) -> Self {
        Self::Unsuitable { what, must_be }
    }

    /// The error [`TooMany`](Self::TooMany), for a library that builds on this one.
    pub const fn too_many(what: &'static str, limit: usize) -> Self {
        Self::TooMany { what, limit }
    }

    /// Checks that slices have the expected length.
    ///
    /// # Errors
    /// Fails with [`UnequalLengths`](Self::UnequalLengths) if one does not.
    #[inline]
    pub fn check_lengths<const COUNT: usize>(
        expected: usize,
        others: [usize; COUNT],
    ) -> Result<(), Self> {
        let unequal = others.into_iter().find(|&found| found != expected);
        unequal.map_or(Ok(()), |found| Err(Self::UnequalLengths { expected, found }))
    }

    /// This error as that of an element [in a list](Self::InList).
    #[cold]
    #[must_use]
    pub fn in_list(self, what: &'static str, index: usize) -> Self {
        Self::InList { what, index, cause: Box::new(self) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotFinite { what, value } => write!(f, "{what} is {value}, not a finite number"),
            Self::NegativeSize { what, value } => {
                write!(f, "{what} is {value:?}, but a size cannot be negative")
            }
            Self::OutOfRange { what, value } => {
                write!(f, "{what} is {value:e}, beyond the limit of ±{MAX_COORDINATE:e}")
            }
            Self::EmptyPolygon => f.write_str("a polygon needs at least one point"),
            Self::EdgesCross { first, second } => write!(
                f,
                "the polygon's edge from point {first} crosses its edge from point {second}"
            ),
            Self::NoSuchLayer { number } => {
                write!(f, "there is no layer {number}: layers are 0 to 31")
            }
            Self::StaleHandle => f.write_str("the handle is stale: its collider has been removed"),
            Self::StaleBullet => f.write_str("the id is stale: its bullet has been removed"),
            Self::StaleAgent => f.write_str("the id is stale: its agent has been removed"),
            Self::NoSuchTile { number } => write!(f, "the map defines no tile {number}"),
            Self::Unsuitable { what, must_be } => write!(f, "{what} must be {must_be}"),
            Self::UnequalLengths { expected, found } => {
                write!(f, "the slices differ in length: {expected} and {found}")
            }
            Self::TooMany { what, limit } => write!(f, "too many {what}: the limit is {limit}"),
            Self::InList { what, index, cause } => write!(f, "{what} {index}: {cause}"),
        }
    }
}

impl std::error::Error for Error {}
