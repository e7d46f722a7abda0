//! Tests of the public API. They are one program, so that they link once.

mod draw;
mod overlaps;
mod pairs;
mod polygons;
mod reference;
mod scaling;
mod shapes;
mod world;
