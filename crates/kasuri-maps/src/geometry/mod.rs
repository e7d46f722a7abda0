//! Conversions between the geometry of editor objects and Kasuri's shapes.

mod edited;
mod object;
mod primitive;
mod rigid;

pub(crate) use edited::apply_edit;
pub(crate) use object::{ObjectGeometry, geometry_of, is_approximated};
pub(crate) use primitive::{Affine, Primitive, Xy};
pub(crate) use rigid::transformed;
