//! Headless tests of the plugin. Each `update` is one fixed step of 1/64 s.

mod bodies;
mod bullets;
mod crowds;
mod events;
mod gizmos;
mod hierarchies;
mod kit;
mod levels;
mod motion;
mod queries;
mod reflection;
mod rollback;
mod scenario;
#[path = "../../../../crates/kasuri/src/seed.rs"]
mod seed;
