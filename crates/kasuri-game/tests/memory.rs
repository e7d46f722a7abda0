//! What a space allocates, seen through a counting allocator.

#[path = "../../kasuri/tests/support/counting.rs"]
mod counting;
#[expect(dead_code, reason = "the other tests use the rest")]
#[path = "game/kit.rs"]
mod kit;

use counting::{ALLOCATIONS, BYTES};
use kasuri_game::{
    Aabb, Agent, Body, Circle, Crowd, FieldOfView, FlowField, Handle, Mask, Platformer, Role,
    Rotation, Space, SpaceEvents, Vec2, VisibilityPolygon,
};
use kit::*;

fn game() -> (Space, Vec<Handle>) {
    let mut space = space_of(
        16.0,
        &[
            "#                  #",
            "#   --      --     #",
            "#      /##\\        #",
            "####################",
        ],
    );
    let (settings, shapes) = (
        Platformer::new(UP).step_height(4.0).corner_correction(2.0),
        [diamond(5.0), ball(5.0).into(), rect(4.0, 5.0).into()],
    );
    let bodies = (0..30).map(|index| {
        let shape = &shapes[index % 3];
        let body = match index % 5 {
            0 => Body::solid(shape),
            1 => Body::pushable(shape).platformer(settings),
            2 => Body::sensor(shape),
            _ => Body::actor(shape).platformer(settings),
        };
        let handle = space
            .insert(body.position([30.0 + 9.0 * index as f32, 20.0 - 12.0 * (index % 2) as f32]))
            .unwrap();
        space.attach(handle, Body::sensor(diamond(2.0))).unwrap();
        handle
    });
    let bodies = bodies.collect();
    (space, bodies)
}

fn move_all(space: &mut Space, bodies: &[Handle], frame: u32) {
    for &body in bodies {
        let heading = Rotation::from_radians(0.05 * frame as f32 + body.index() as f32).direction();
        match space.role(body).unwrap() {
            Role::Solid => _ = space.move_solid(body, heading).unwrap(),
            Role::Sensor => space.move_sensor(body, heading).unwrap(),
            _ => _ = space.move_and_slide(body, heading + Vec2::new(0.0, 0.9)).unwrap(),
        }
    }
}

#[test]
fn a_warm_frame_allocates_nothing_even_with_a_rollback() {
    let (mut space, bodies) = game();
    let (start, mut snapshot, mut events) = (space.clone(), space.clone(), SpaceEvents::default());
    let (mut found, mut lines, mut before) = (Vec::new(), Vec::new(), 0);
    // The second game repeats the first, so it sets no new peak.
    for _ in 0..2 {
        before = ALLOCATIONS.get();
        snapshot.clone_from(&start);
        for frame in 0..300 {
            space.clone_from(&snapshot);
            move_all(&mut space, &bodies, frame);
            let (hero, view) = (bodies[3], Aabb::new([0.0, 0.0], [320.0, 64.0]));
            space.test_move(hero, [9.0, 9.0]).unwrap();
            space.raycast(at(&space, hero), [99.0, 9.0], hero);
            space.shape_cast(space.shape(hero).unwrap(), [99.0, 9.0], hero).unwrap();
            space
                .overlapping(view, Mask::ALL, &mut found)
                .and(space.outlines(view, &mut lines))
                .unwrap();
            let spark = space.insert(Body::sensor(ball(9.0))).unwrap();
            space.step(&mut events);
            space.remove(spark);
            snapshot.clone_from(&space);
        }
    }
    assert_eq!(ALLOCATIONS.get() - before, 0);
}

#[test]
fn a_warm_frame_of_a_horde_allocates_nothing_even_with_a_rollback() {
    let ((space, _), mut start) = (game(), Crowd::new());
    for index in 0..600_u16 {
        let at = [20.0 + f32::from(index % 60) * 4.0, -f32::from(index / 60) * 9.0];
        start
            .spawn(Agent::new(at, [2.0, 3.0, 9.0][usize::from(index % 7) % 3]).speed(70.0))
            .unwrap();
    }
    let (mut crowd, mut snapshot, mut field) =
        (start.clone(), start.clone(), FlowField::new(400.0));
    let (mut view, mut light, mut found) =
        (FieldOfView::new(), VisibilityPolygon::new(), Vec::new());
    let mut before = 0;
    for _ in 0..2 {
        before = ALLOCATIONS.get();
        snapshot.clone_from(&start);
        for frame in 0..100_u8 {
            let hero = Circle::new([30.0 + 2.0 * f32::from(frame), 4.0], 6.0);
            crowd.clone_from(&snapshot);
            field.update(space.walls(), [hero.center]).unwrap().steer(&mut crowd);
            crowd.step(&space, 1.0 / 60.0).unwrap();
            crowd.overlapping(hero, &mut found);
            crowd.limit_motion(hero, [9.0, 0.0]);
            let prey = crowd.nearest(hero, f32::INFINITY, |_| true).unwrap().agent;
            let agent = crowd.remove(prey).unwrap();
            crowd.spawn(agent).unwrap();
            view.update(space.walls(), space.walls().cell_at(hero.center), 20, Mask::ALL).unwrap();
            space
                .visibility_polygon(Circle::new(hero.center, 200.0), Mask::ALL, &mut light)
                .unwrap();
            snapshot.clone_from(&crowd);
        }
    }
    assert_eq!(ALLOCATIONS.get() - before, 0);
}

#[test]
fn a_game_that_never_steps_does_not_grow() {
    let (mut space, bodies) = game();
    let sizes = [0, 1].map(|round| {
        for frame in 0..3000 {
            let spark = space.insert(Body::sensor(ball(200.0))).unwrap();
            move_all(&mut space, &bodies, 3000 * round + frame);
            space.remove(spark);
        }
        BYTES.get()
    });
    assert!(sizes[1].wrapping_sub(sizes[0]) < 100_000, "{sizes:?}");
}
