//! Small arguments: vectors, cells, layers, tiles and ids.

use kasuri_game::bullets::BulletId;
use kasuri_game::tiles::{Cell, Chunk, Tile, WallId};
use kasuri_game::{self as k, AgentId, Handle, Layer, Mask, Vec2};
use kasuri_maps::Area;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyInt, PyTuple};

use super::{Arg, Out, collect};
use crate::error::{Result, invalid, wrong_type};

/// The items of a sequence of exactly this length.
fn numbers<'py, T, const COUNT: usize>(
    object: &Bound<'py, PyAny>,
    expected: &str,
) -> Result<[T; COUNT]>
where
    T: FromPyObjectOwned<'py> + Copy + Default,
{
    let length = object.len().map_err(|_| wrong_type(expected, object))?;
    if length != COUNT {
        return Err(PyTypeError::new_err(format!("expected {expected}, but got {length}")).into());
    }
    let (tuple, mut values) = (object.cast_exact::<PyTuple>().ok(), [T::default(); COUNT]);
    for (index, value) in values.iter_mut().enumerate() {
        let item = tuple.map_or_else(|| object.get_item(index), |tuple| tuple.get_item(index))?;
        *value = item.extract::<T>().map_err(Into::<PyErr>::into)?;
    }
    Ok(values)
}

pub(super) fn pair(object: &Bound<'_, PyAny>) -> Result<[f32; 2]> {
    numbers(object, "two numbers (x, y)")
}

pub fn four<'py, T: FromPyObjectOwned<'py> + Copy + Default>(
    object: &Bound<'py, PyAny>,
) -> Result<[T; 4]> {
    numbers(object, "four numbers (x, y, width, height)")
}

argument!(Arg<Vec2>, hints.VecLike, |object| match pair(object)? {
    [x, y] if x.is_finite() && y.is_finite() => Ok(Arg(Vec2::new(x, y))),
    [x, y] => Err(invalid(format!("a vector must be finite, but is ({x}, {y})"))),
});

impl From<Arg<Vec2>> for [f32; 2] {
    fn from(vector: Arg<Vec2>) -> Self {
        vector.0.to_array()
    }
}

argument!(Arg<Cell>, hints.CellLike, |object| {
    Ok(Arg(Cell::of(numbers::<i32, 2>(object, "two integers (x, y)")?)))
});

argument!(Arg<Chunk>, hints.CellLike, |object| {
    let chunk = Chunk::of(object.extract::<Arg<Cell>>()?.0);
    chunk.is_in_range().then_some(Arg(chunk)).ok_or_else(|| invalid("the chunk is out of range"))
});

argument!(Arg<Area>, hints.AreaLike, |object| {
    let [x, y, width, height] = four::<i32>(object)?;
    if [(x, width), (y, height)]
        .iter()
        .any(|&(min, size)| size < 0 || min.checked_add(size).is_none())
    {
        return Err(invalid(
            "an area's size must not be negative, and its cells must fit in 32 bits",
        ));
    }
    Ok(Arg(Area::new([x, y], [width as u32, height as u32])))
});

output!(Out<Area>, hints.Area, |py, Out(Area { x, y, width, height })| {
    Ok((x, y, width, height).into_pyobject(py)?.into_any())
});

argument!(Arg<Layer>, hints.Layer, |object| {
    let number: i64 = object.extract()?;
    let layer = u32::try_from(number).ok().and_then(|number| Layer::try_from(number).ok());
    layer
        .map(Arg)
        .ok_or_else(|| invalid(format!("a layer is from 0 to 31, and cannot be {number}")))
});

argument!(Arg<Mask>, hints.Layers, |object| {
    if object.is(class!(object.py(), definitions.ALL_LAYERS)?) {
        return Ok(Self::ALL);
    }
    // An integer could mean a layer or bits, and `ENEMY | ITEM` would be a third layer.
    if object.is_instance_of::<PyInt>() {
        return Err(wrong_type("a set of layers, such as {0, 3}", object));
    }
    Ok(Arg(collect(object, |layer| Ok(layer.extract::<Arg<Layer>>()?.0))?.into_iter().collect()))
});

impl Arg<Mask> {
    pub const ALL: Self = Self(Mask::ALL);
}

output!(Out<Mask>, hints.LayerSet, |py, Out(mask)| {
    if mask == Mask::ALL {
        return class!(py, definitions.ALL_LAYERS).cloned();
    }
    Ok(PyFrozenSet::new(py, (0..32).filter(|layer| mask.to_bits() >> layer & 1 == 1))?.into_any())
});

/// An id, which Python has as a signed 64-bit integer.
pub trait Id: Copy {
    const STALE: k::Error;

    fn to_int(self) -> i64;
    fn from_int(int: i64) -> Option<Self>;

    fn checked(int: i64) -> Result<Self> {
        Ok(Self::from_int(int).ok_or(Self::STALE)?)
    }
}

/// The top byte of an id tells its kind. So the id of another kind, or one that a narrow array has cut, finds nothing.
const TAG_SHIFT: u32 = 56;

macro_rules! ids {
    ($($id:ty: $tag:literal, $stale:expr;)*) => {$(
        impl Id for $id {
            const STALE: k::Error = $stale;

            fn to_int(self) -> i64 {
                self.to_bits() as i64 | $tag << TAG_SHIFT
            }

            fn from_int(int: i64) -> Option<Self> {
                Self::from_bits(int as u64 % (1 << TAG_SHIFT)).filter(|_| int >> TAG_SHIFT == $tag)
            }
        }

        argument!(Arg<$id>, hints.Id, |object| <$id>::checked(object.extract()?).map(Arg));
    )*};
}

ids! {
    Handle: 1, k::Error::StaleHandle;
    BulletId: 2, k::Error::StaleBullet;
    AgentId: 3, k::Error::StaleAgent;
    WallId: 4, k::Error::unsuitable("a wall's id", "from add_wall");
}

impl Id for Tile {
    const STALE: k::Error = k::Error::unsuitable("a tile", "from 0 to 65,535");

    fn to_int(self) -> i64 {
        self.number().into()
    }

    fn from_int(int: i64) -> Option<Self> {
        int.try_into().ok().map(Self::from_number)
    }
}

argument!(Arg<Tile>, hints.Id, |object| Tile::checked(object.extract()?).map(Arg));
