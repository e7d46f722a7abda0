//! The plugin and its system sets.

use bevy_app::{App, FixedUpdate, Plugin};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_time::Time;

use crate::prelude::*;
use crate::{bullets, crowd, events, sync};

/// The sets of one step, in their order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum KasuriSystems {
    /// Takes in changed components. Solids whose `Transform` has moved push and carry actors, so move platforms before this.
    Sync,
    /// For your systems that call [`MoveAndSlide`].
    Move,
    /// Takes in changes once more, reports the events of bodies, and then steps the crowds and the bullet pools. Read the
    /// messages after this.
    Step,
}

/// Adds collision detection to an app. It runs in `FixedUpdate` by default, in the sets of [`KasuriSystems`].
#[derive(Clone, Debug)]
pub struct KasuriPlugin {
    schedule: InternedScheduleLabel,
}

impl KasuriPlugin {
    /// The plugin for another schedule, such as `Update` or that of a rollback library.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern() }
    }
}

impl Default for KasuriPlugin {
    fn default() -> Self {
        Self::new(FixedUpdate)
    }
}

macro_rules! register {
    ($app:ident.$method:ident: $($name:ty),*) => { $($app.$method::<$name>();)* };
}

impl Plugin for KasuriPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<CollisionSpace>();
        register!(app.register_type: Collider, Actor, Platformer, Solid, Sensor, CollisionLayers, ColliderDisabled);
        register!(app.register_type: BulletPool, BulletSettings, Piercing, Graze, Crowd, Chase);
        register!(app.add_message: CollisionStart, CollisionEnd, WallCollisionStart, WallCollisionEnd, Crushed);
        register!(app.add_message: BulletHit, BulletGraze, BulletWallHit, BulletExpired);
        sync::add_observers(app);
        // A pause must not use up what is counted in steps, such as a bullet's harmless frames.
        let is_running = |time: Res<Time>| !time.delta().is_zero();
        let step =
            (events::step, (crowd::step_crowds, bullets::step_pools).chain().run_if(is_running))
                .chain();
        app.configure_sets(
            self.schedule,
            (KasuriSystems::Sync, KasuriSystems::Move, KasuriSystems::Step).chain(),
        )
        .add_systems(
            self.schedule,
            (sync::sync.in_set(KasuriSystems::Sync), step.in_set(KasuriSystems::Step)),
        );
        #[cfg(feature = "maps")]
        crate::maps::build(app, self.schedule);
    }

    /// The asset server may have been added after this plugin.
    #[cfg(feature = "maps")]
    fn finish(&self, app: &mut App) {
        crate::maps::add_loader(app);
    }
}
