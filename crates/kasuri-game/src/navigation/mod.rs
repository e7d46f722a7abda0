//! Navigation on a tile map: flow fields, and what can be seen from a place.
//!
//! A flow field is a [`lattice`] of nodes, the [`graph`] of their links, a [`search`] from the goals, and the [`flow`] that
//! reads its result through [`stencil`]s.

mod congestion;
mod field_of_view;
mod flow;
mod flow_field;
mod graph;
mod lattice;
mod queue;
mod search;
mod stencil;
mod visibility;

pub use congestion::Congestion;
pub use field_of_view::FieldOfView;
pub use flow::Flow;
pub use flow_field::FlowField;
pub use visibility::{Sight, VisibilityPolygon};
