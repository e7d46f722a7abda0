//! Tests of the public API. They are one program, so that they link once.

mod bodies;
mod crowds;
mod dungeons;
mod events;
mod flow_fields;
mod hills;
mod kit;
mod mayhem;
mod meetings;
mod packing;
mod platformer;
mod pushes;
mod queries;
mod saves;
#[path = "../../../../bindings/scenario/scenario.rs"]
mod scenario;
#[path = "../../../kasuri/src/seed.rs"]
mod seed;
mod sight;
