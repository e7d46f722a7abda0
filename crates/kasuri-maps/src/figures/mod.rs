//! The figures that editors draw: making shapes of them, and them of shapes.

mod drawn;
mod edited;
mod outline;
mod rigid;

pub(crate) use drawn::{Drawn, figure_of, is_approximated};
pub(crate) use edited::follow_edit;
pub(crate) use outline::{Affine, Figure, Xy};
pub(crate) use rigid::transformed;
