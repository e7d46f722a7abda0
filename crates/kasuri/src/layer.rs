//! Collision layers, and masks that select them.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, Not};

use crate::error::Error;

/// One of 32 collision layers. Join layers with `|` to make a [`Mask`].
///
/// ```
/// use kasuri::{Layer, Mask};
///
/// const ENEMY: Layer = Layer::new::<1>();
/// const ITEM: Layer = Layer::new::<2>();
/// assert!((ENEMY | ITEM).contains(ITEM));
/// assert_eq!(Mask::NONE.with(ENEMY).with(ITEM), ENEMY | ITEM);
/// assert_eq!(Layer::try_from(2), Ok(ITEM));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "u32", into = "u32"))]
#[doc(alias("category", "collision_layer"))]
pub struct Layer(u8);

impl Layer {
    pub(crate) const COUNT: usize = 32;

    /// Layer `NUMBER`. The compiler checks that it is below 32. For a number that is known only at run
    /// time, use `Layer::try_from`.
    pub const fn new<const NUMBER: u32>() -> Self {
        const { assert!(NUMBER < Self::COUNT as u32, "layers are 0 to 31") };
        Self(NUMBER as u8)
    }

    /// The layer's number, from 0 to 31.
    #[inline]
    pub const fn number(self) -> u32 {
        self.0 as u32
    }
}

impl From<Layer> for u32 {
    fn from(layer: Layer) -> Self {
        layer.number()
    }
}

impl TryFrom<u32> for Layer {
    type Error = Error;

    fn try_from(number: u32) -> Result<Self, Error> {
        if number < Self::COUNT as u32 {
            Ok(Self(number as u8))
        } else {
            Err(Error::NoSuchLayer { number })
        }
    }
}

/// A set of collision layers. Every function that takes a mask also takes a single [`Layer`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(transparent))]
#[doc(alias("LayerMask", "collision_mask", "collision_groups"))]
pub struct Mask(u32);

impl Mask {
    /// No layer.
    pub const NONE: Self = Self(0);
    /// All 32 layers.
    pub const ALL: Self = Self(u32::MAX);

    /// The mask that contains layer `n` if bit `1 << n` is set.
    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The mask as bits: `1 << n` is set for each layer `n` in it.
    #[inline]
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// This mask with one more layer. Unlike `|`, this works in a `const`.
    #[inline]
    #[must_use]
    pub const fn with(self, layer: Layer) -> Self {
        Self(self.0 | 1 << layer.0)
    }

    /// The lowest layer in the mask, which must not be empty.
    #[inline]
    pub(crate) const fn lowest(self) -> Layer {
        debug_assert!(self.0 != 0);
        Layer((self.0.trailing_zeros() % Layer::COUNT as u32) as u8)
    }

    /// Whether the mask contains the layer.
    #[inline]
    pub const fn contains(self, layer: Layer) -> bool {
        self.0 >> layer.0 & 1 != 0
    }
}

impl From<Layer> for Mask {
    #[inline]
    fn from(layer: Layer) -> Self {
        Self::NONE.with(layer)
    }
}

impl FromIterator<Layer> for Mask {
    fn from_iter<I: IntoIterator<Item = Layer>>(layers: I) -> Self {
        layers.into_iter().fold(Self::NONE, Self::with)
    }
}

impl<T: Into<Mask>> BitOr<T> for Layer {
    type Output = Mask;

    #[inline]
    fn bitor(self, other: T) -> Mask {
        other.into().with(self)
    }
}

impl<T: Into<Mask>> BitOr<T> for Mask {
    type Output = Self;

    #[inline]
    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Mask>> BitOrAssign<T> for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl<T: Into<Mask>> BitAnd<T> for Mask {
    type Output = Self;

    #[inline]
    fn bitand(self, other: T) -> Self {
        Self(self.0 & other.into().0)
    }
}

impl Not for Layer {
    type Output = Mask;

    #[inline]
    fn not(self) -> Mask {
        !Mask::from(self)
    }
}

impl Not for Mask {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Mask ")?;
        f.debug_set().entries((0..Layer::COUNT).filter(|number| self.0 >> number & 1 != 0)).finish()
    }
}
