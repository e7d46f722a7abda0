//! The figures that editors draw: making shapes of them, and them of shapes.

mod drawn;
mod outline;

pub(crate) use drawn::{Drawn, figure_of};
pub(crate) use outline::{Affine, Figure, Xy};
