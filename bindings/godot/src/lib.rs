//! Kasuri as a GDExtension. `nodes` has the classes that scripts see, and `sim` keeps a `Space` in step with them.
//!
//! **Invariant:** no signal is emitted while a node is bound or the simulation is borrowed, so a handler may call anything.

mod convert;
mod draw;
mod nodes;
mod problem;
mod shapes;
mod sim;
mod watch;

use godot::prelude::*;

struct Kasuri;

// SAFETY: the extension starts no threads, and uses the engine only through the `godot` crate.
#[gdextension]
unsafe impl ExtensionLibrary for Kasuri {}
