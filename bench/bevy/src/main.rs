//! Times a whole Bevy update with moving sensors and their events, with Kasuri and with avian2d. The apps take turns.

use std::time::{Duration, Instant};

use avian2d::prelude as avian;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_kasuri::prelude::*;
use rand::{Rng, SeedableRng};

const WARM_UP_FRAMES: usize = 30;
const FRAMES: usize = 300;
/// The area for each sensor, as in the scene `flying` of the main benchmarks.
const AREA: f32 = 1500.0;

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Resource)]
struct Side(f32);

/// The numbers of start and end events so far.
#[derive(Resource, Default)]
struct Counts([usize; 2]);

fn fly(side: Res<Side>, mut sensors: Query<(&mut Transform, &mut Velocity)>) {
    for (mut transform, mut velocity) in &mut sensors {
        transform.translation += velocity.0.extend(0.0);
        let at = transform.translation.truncate();
        let leaves =
            at.abs().cmpgt(Vec2::splat(side.0 / 2.0)) & (at * velocity.0).cmpgt(Vec2::ZERO);
        velocity.0 = Vec2::select(leaves, -velocity.0, velocity.0);
    }
}

fn count<Start: Message, End: Message>(
    mut starts: MessageReader<Start>,
    mut ends: MessageReader<End>,
    mut counts: ResMut<Counts>,
) {
    counts.0[0] += starts.read().count();
    counts.0[1] += ends.read().count();
}

fn scene<B: Bundle>(
    sensors: usize,
    set_up: impl FnOnce(&mut App),
    sensor: impl Fn(f32) -> B,
) -> App {
    let (mut app, mut rng) = (App::new(), rand_pcg::Pcg64::seed_from_u64(1));
    let side = (AREA * sensors as f32).sqrt();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Side(side))
        .init_resource::<Counts>()
        .add_systems(FixedPreUpdate, fly);
    set_up(&mut app);
    app.finish();
    for _ in 0..sensors {
        let mut within =
            |limit: f32| Vec2::from_array([(); 2].map(|()| rng.random_range(-limit..limit)));
        let (position, velocity) = (within(side / 2.0), within(3.0));
        let sensor = sensor(rng.random_range(3.0..9.0));
        app.world_mut().spawn((
            sensor,
            Transform::from_translation(position.extend(0.0)),
            Velocity(velocity),
        ));
    }
    app
}

fn kasuri(sensors: usize, sensor: Sensor) -> App {
    let set_up = |app: &mut App| {
        app.add_plugins(KasuriPlugin::default())
            .add_systems(Update, count::<CollisionStart, CollisionEnd>);
    };
    scene(sensors, set_up, |radius| (sensor, Collider::new(Circle::new(radius))))
}

/// Avian with one substep and no plugin that the events can do without. Its sensors need a rigid body to meet each other.
fn avian(sensors: usize) -> App {
    use avian2d::dynamics::{ccd, integrator, joints, rigid_body, solver};
    let set_up = |app: &mut App| {
        let plugins = avian::PhysicsPlugins::default()
            .build()
            .disable::<rigid_body::forces::ForcePlugin>()
            .disable::<rigid_body::mass_properties::MassPropertyPlugin>()
            .disable::<integrator::IntegratorPlugin>()
            .disable::<solver::SolverPlugin>()
            .disable::<ccd::CcdPlugin>()
            .disable::<solver::islands::IslandPlugin>()
            .disable::<solver::islands::IslandSleepingPlugin>()
            .disable::<joints::JointPlugin>()
            .disable::<avian::SpatialQueryPlugin>()
            .disable::<avian::PhysicsInterpolationPlugin>();
        let config = avian2d::physics_transform::PhysicsTransformConfig {
            position_to_transform: false,
            ..default()
        };
        app.add_plugins(plugins)
            .insert_resource(config)
            .insert_resource(avian::SubstepCount(1))
            .init_resource::<solver::constraint_graph::ConstraintGraph>()
            .add_systems(Update, count::<avian::CollisionStart, avian::CollisionEnd>);
    };
    scene(sensors, set_up, |radius| {
        (
            avian::Sensor,
            avian::Collider::circle(radius),
            avian::CollisionEventsEnabled,
            avian::RigidBody::Kinematic,
        )
    })
}

fn main() {
    println!(
        "| Sensors | App | Update | Against Kasuri | Starts | Ends |\n|--:|---|--:|--:|--:|--:|"
    );
    for sensors in [1000, 10_000] {
        let mut apps = [
            ("Kasuri", kasuri(sensors, Sensor::default())),
            ("Kasuri, swept", kasuri(sensors, Sensor::SWEPT)),
            ("avian2d", avian(sensors)),
            ("no collision detection", scene(sensors, |_| {}, |_| ())),
        ]
        .map(|(name, app)| (name, app, Vec::<Duration>::new()));
        for frame in 0..WARM_UP_FRAMES + FRAMES {
            for (_, app, times) in &mut apps {
                let start = Instant::now();
                app.update();
                times.extend((frame >= WARM_UP_FRAMES).then(|| start.elapsed()));
            }
        }
        let results = apps.map(|(name, app, mut times)| {
            times.sort_unstable();
            (name, times[FRAMES / 2], app.world().resource::<Counts>().0)
        });
        for (name, time, [starts, ends]) in results {
            println!(
                "| {sensors} | {name} | {time:.2?} | {:.1}× | {starts} | {ends} |",
                time.div_duration_f64(results[0].1)
            );
        }
        let [own, other] = [0, 2].map(|index| results[index].2[0]);
        assert!(own.abs_diff(other) <= own / 1000, "avian2d has found other events");
    }
}
