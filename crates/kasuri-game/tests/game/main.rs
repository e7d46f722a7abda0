//! Tests of the public API. They are one program, so that they link once.

mod bodies;
mod events;
mod hills;
mod kit;
mod mayhem;
mod platformer;
mod pushes;
mod queries;
mod saves;
#[path = "../../../kasuri/src/seed.rs"]
mod seed;
