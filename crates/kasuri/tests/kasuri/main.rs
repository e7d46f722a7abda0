//! Tests of the public API. They are one program, so that they link once.

mod casts;
mod draw;
mod measures;
mod mirror;
mod overlaps;
mod pairs;
mod polygons;
mod quadtree;
mod questions;
mod reference;
mod rollback;
mod scaling;
mod shapes;
mod steps;
mod world;
