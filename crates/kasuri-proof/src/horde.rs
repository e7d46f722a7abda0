//! A crowd that follows a flow field among slopes, and what its goal can see.

use kasuri_game::{
    Agent, Circle, Crowd, FieldOfView, FlowField, Mask, Obstacles, Surroundings, Vec2,
    VisibilityPolygon,
};

use crate::space::{SIDE, walls};
use crate::{Fallible, Hash, Rng};

pub fn run(rng: &mut Rng, hash: &mut Hash) -> Fallible {
    let (map, mut crowd, middle) = (walls(rng)?, Crowd::new(), Vec2::splat(8.0 * SIDE as f32));
    for index in 0..600 {
        let radius = if index % 50 == 0 { 14.0 } else { 4.0 + rng.signed(1.0) };
        let agent = Agent::new(middle + rng.point(150.0), radius).speed(50.0 + rng.signed(30.0));
        crowd.spawn(agent.pinned(index % 97 == 0))?;
    }
    let (mut field, mut view, mut light) =
        (FlowField::new(400.0).radius(5.0), FieldOfView::new(), VisibilityPolygon::new());
    for frame in 0..100_u8 {
        let hero = Circle::new(middle + Vec2::new(f32::from(frame), 0.5), 6.0);
        field.update(&map, [hero.center])?.steer(&mut crowd);
        crowd.knock_back(crowd.ids()[rng.below(crowd.len())], rng.point(60.0))?;
        crowd.step(Surroundings::new(&map).parted_by(&[hero.into()]), 1.0 / 60.0)?;
        hash.add_all(crowd.iter().map(|(_, agent)| agent.position));
        hash.add(crowd.limit_motion(hero, rng.point(9.0)));
        view.update(&map, map.cell_at(hero.center), 12, Mask::ALL)?;
        light.update(&Obstacles::of_map(&map), Circle::new(hero.center, 120.0))?;
        hash.add(view.count());
        hash.add_all(light.points().iter().copied());
    }
    Ok(())
}
