//! A small platformer. Run with the arrow keys, jump with Space, and collect the coins.

use bevy::camera::ScalingMode;
use bevy::prelude::*;
use bevy_kasuri::prelude::*;

#[derive(Component)]
struct Hero {
    start: Vec2,
}

#[derive(Component, Default)]
struct Velocity(Vec2);

#[derive(Component)]
struct Lift {
    middle: f32,
}

#[derive(Component)]
struct Turret(Timer);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, KasuriPlugin::default(), KasuriGizmosPlugin))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, move_lifts.before(KasuriSystems::Sync))
        .add_systems(FixedUpdate, (steer, fall, fire).chain().in_set(KasuriSystems::Move))
        .add_observer(make_object)
        .add_observer(release_bats)
        .run();
}

fn set_up(mut commands: Commands, assets: Res<AssetServer>) {
    let scaling_mode = ScalingMode::AutoMin { min_width: 640.0, min_height: 320.0 };
    let view = OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() };
    commands.spawn((Camera2d, Projection::from(view), Transform::from_xyz(320.0, -160.0, 0.0)));
    commands.spawn(Level(assets.load("level.xml")));
}

fn block(color: Color, size: Vec2) -> impl Bundle {
    (Sprite::from_color(color, size), Collider::new(Rectangle::from_size(size)))
}

/// Gives each object of the map the components of its class.
fn make_object(
    add: On<Add, LevelObject>,
    objects: Query<(&LevelObject, &Transform)>,
    mut commands: Commands,
) -> Result {
    let (object, transform) = objects.get(add.entity)?;
    let (mut entity, at) = (commands.entity(add.entity), transform.translation.truncate());
    let walks = (Platformer { step_height: 4.0, ..default() }, Velocity::default());
    match object.class.as_str() {
        "hero" => entity
            .insert((block(Color::WHITE, vec2(10.0, 14.0)), walks, Hero { start: at }))
            .observe(respawn),
        "crate" => entity.insert((
            block(Color::srgb(0.6, 0.4, 0.2), Vec2::splat(16.0)),
            walks,
            Actor::pushable(),
        )),
        "lift" => entity.insert((
            block(Color::BLACK, vec2(48.0, 6.0)),
            Solid::ONE_WAY,
            Lift { middle: at.x },
        )),
        "turret" => entity.insert((
            BulletPool::default(),
            Turret(Timer::from_seconds(1.5, TimerMode::Repeating)),
        )),
        "coin" => entity
            .insert(Sprite::from_color(Color::srgb(1.0, 0.8, 0.0), Vec2::splat(6.0)))
            .observe(collect),
        _ => &mut entity,
    };
    Ok(())
}

fn release_bats(
    _: On<LevelReady>,
    hero: Single<Entity, With<Hero>>,
    mut commands: Commands,
) -> Result {
    let mut bats = Crowd::default();
    for _ in 0..60 {
        bats.spawn(Agent::new([80.0, -60.0], 3.0).speed(25.0).user(0))?;
    }
    commands.spawn((bats, Chase::new(*hero, 900.0)));
    Ok(())
}

fn move_lifts(time: Res<Time>, mut lifts: Query<(&mut Transform, &Lift)>) {
    for (mut transform, lift) in &mut lifts {
        transform.translation.x = lift.middle + 90.0 * ops::sin(0.8 * time.elapsed_secs());
    }
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(Entity, &mut Velocity), With<Hero>>,
    mut mover: MoveAndSlide,
) -> Result {
    let (hero, mut velocity) = hero.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    velocity.0.x = 110.0 * (held(KeyCode::ArrowRight) - held(KeyCode::ArrowLeft));
    if keys.pressed(KeyCode::ArrowDown) {
        mover.drop_through(hero)?;
    } else if keys.pressed(KeyCode::Space) && mover.is_on_floor(hero) {
        velocity.0.y = 350.0;
    }
    Ok(())
}

fn fall(
    time: Res<Time>,
    mut bodies: Query<(Entity, &mut Velocity)>,
    mut mover: MoveAndSlide,
) -> Result {
    let dt = time.delta_secs();
    for (entity, mut velocity) in &mut bodies {
        velocity.0.y -= 900.0 * dt;
        velocity.0 = mover.move_and_slide(entity, velocity.0 * dt)?.onward / dt;
    }
    Ok(())
}

fn fire(time: Res<Time>, mut turrets: Query<(&mut Turret, &mut BulletPool, &Transform)>) -> Result {
    for (mut turret, mut pool, transform) in &mut turrets {
        if turret.0.tick(time.delta()).just_finished() {
            let velocity = 60.0 * Vec2::from_angle(time.elapsed_secs());
            let bullet = Bullet::new(transform.translation.truncate(), 2.0).velocity(velocity);
            pool.spawn_ring(bullet.user(0), 16)?;
        }
    }
    Ok(())
}

fn collect(start: On<CollisionStart>, heroes: Query<(), With<Hero>>, mut commands: Commands) {
    if heroes.contains(start.other) {
        commands.entity(start.entity).despawn();
        info!("A coin!");
    }
}

fn respawn(hit: On<BulletHit>, heroes: Query<&Hero>, mut mover: MoveAndSlide) -> Result {
    info!("HIT!!");
    Ok(mover.teleport(hit.entity, heroes.get(hit.entity)?.start)?)
}
