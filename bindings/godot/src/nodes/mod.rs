//! The classes that scripts see. Their doc comments are the help in the editor.

mod actor;
mod body;
mod bullets;
mod collision;
mod crowd;
mod dungeon;
mod laser;
mod member;
mod queries;
mod sensor;
mod solid;
mod space;
mod state;

pub use actor::{ActorState, KasuriActor};
pub use crowd::KasuriCrowd;
pub use sensor::KasuriSensor;
pub use solid::KasuriSolid;
