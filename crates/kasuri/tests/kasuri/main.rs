//! Tests of the public API. They are one program, so that they link once.

mod beams;
mod casts;
mod crossfire;
mod curved;
mod draw;
mod measures;
mod mirror;
mod outlines;
mod overlaps;
mod pairs;
mod polygons;
mod pool;
mod quadtree;
mod questions;
mod reference;
mod repeats;
mod rollback;
mod scaling;
mod scans;
mod shapes;
mod steps;
mod world;
