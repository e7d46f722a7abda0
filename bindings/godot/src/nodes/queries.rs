//! The queries of `KasuriSpace`.

use std::collections::HashSet;

use godot::classes::Shape2D;
use godot::prelude::*;
use kasuri_game::{Circle, Point, Shape, VisibilityPolygon};

use super::crowd::KasuriCrowd;
use super::space::KasuriSpace;
use crate::convert::{Optional, agent_number, vec, vector};
use crate::problem::{Outcome, reported};
use crate::shapes::single;
use crate::sim::{Selection, Sim};

const ALL: u32 = u32::MAX;

fn selection(mask: u32, Optional(exclude): &Optional, sensors: bool) -> Outcome<Selection> {
    let id = |item: Variant| match item.get_type() {
        VariantType::OBJECT | VariantType::NIL => {
            Ok(item.try_to::<Gd<Object>>().ok().map(|it| it.instance_id()))
        }
        _ => Err(format!("exclude must hold nodes, not {item}")),
    };
    let items = exclude
        .try_to::<AnyArray>()
        .map_or_else(|_| vec![exclude.clone()], |it| it.iter_shared().collect());
    let exclude =
        items.into_iter().filter_map(|item| id(item).transpose()).collect::<Result<_, _>>()?;
    Ok(Selection { mask, exclude, sensors })
}

fn colliders(sim: &Sim, shape: Shape, selection: &Selection) -> Outcome<Array<VarDictionary>> {
    let (state, mut found) = (&sim.state, Vec::new());
    state.select(selection, |filter| state.space.overlapping(shape, filter, &mut found))?;
    let (mut colliders, mut seen) = (Array::new(), HashSet::new());
    for collider in found.into_iter().map(|obstacle| sim.collider(obstacle)) {
        if seen.insert(collider) {
            colliders.push(&collider.to_dictionary());
        }
    }
    Ok(colliders)
}

impl KasuriSpace {
    fn query<T: Default>(&self, query: impl FnOnce(&Sim) -> Outcome<T>) -> T {
        reported(&self.base(), self.shared().current().and_then(|sim| query(&sim)))
    }
}

#[godot_api(secondary)]
impl KasuriSpace {
    /// The first wall, body or agent of a crowd on the line between two points, or an empty dictionary. The result has `position`,
    /// `normal`, `fraction` and `collider`. A tile adds its `cell`, and an agent its id as `agent`. `exclude` is a node, or an array of nodes.
    #[func]
    fn intersect_ray(
        &self,
        from: Vector2,
        to: Vector2,
        #[opt(default = ALL)] collision_mask: u32,
        #[opt(default = Optional::default())] exclude: Optional,
        #[opt(default = false)] collide_with_sensors: bool,
    ) -> VarDictionary {
        self.query(|sim| {
            let (state, selection) =
                (&sim.state, selection(collision_mask, &exclude, collide_with_sensors)?);
            let (start, motion) = (state.origin.local(from), vec(to - from));
            let hit = state.select(&selection, |filter| state.space.raycast(start, motion, filter));
            let mut first = hit.map(|hit| (hit.time, sim.hit_to_dictionary(hit)));
            for mut crowd in KasuriCrowd::on_layers(sim, collision_mask) {
                let hit = crowd.bind_mut().agents(state.origin).raycast(start, motion);
                if let Some(hit) =
                    hit.filter(|hit| first.as_ref().is_none_or(|first| hit.time < first.0))
                    && !selection.exclude.contains(&crowd.instance_id())
                {
                    let result = vdict! {
                        "collider" => &crowd.to_variant(),
                        "agent" => agent_number(hit.agent),
                        "position" => state.origin.global(hit.point),
                        "normal" => vector(hit.surface_normal()),
                        "fraction" => hit.time,
                    };
                    first = Some((hit.time, result));
                }
            }
            Ok(first.map(|first| first.1).unwrap_or_default())
        })
    }

    /// The first wall or body that would block a convex shape, which moves from a transform by `motion`. The result is like that of
    /// `intersect_ray`.
    #[func]
    fn cast_shape(
        &self,
        shape: Option<Gd<Shape2D>>,
        transform: Transform2D,
        motion: Vector2,
        #[opt(default = ALL)] collision_mask: u32,
        #[opt(default = Optional::default())] exclude: Optional,
        #[opt(default = false)] collide_with_sensors: bool,
    ) -> VarDictionary {
        self.query(|sim| {
            let (state, selection) =
                (&sim.state, selection(collision_mask, &exclude, collide_with_sensors)?);
            let shape = single(shape.as_ref(), state.origin.transform(transform))?;
            let hit = state
                .select(&selection, |filter| state.space.shape_cast(shape, vec(motion), filter))?;
            Ok(hit.map(|hit| sim.hit_to_dictionary(hit)).unwrap_or_default())
        })
    }

    /// All walls and bodies that touch a shape. Each result has its `collider`, and a tile also has its `cell`.
    #[func]
    fn intersect_shape(
        &self,
        shape: Option<Gd<Shape2D>>,
        transform: Transform2D,
        #[opt(default = ALL)] collision_mask: u32,
        #[opt(default = Optional::default())] exclude: Optional,
        #[opt(default = false)] collide_with_sensors: bool,
    ) -> Array<VarDictionary> {
        self.query(|sim| {
            let shape = single(shape.as_ref(), sim.state.origin.transform(transform))?;
            colliders(sim, shape, &selection(collision_mask, &exclude, collide_with_sensors)?)
        })
    }

    /// The same as `intersect_shape`, for a point.
    #[func]
    fn intersect_point(
        &self,
        position: Vector2,
        #[opt(default = ALL)] collision_mask: u32,
        #[opt(default = Optional::default())] exclude: Optional,
        #[opt(default = false)] collide_with_sensors: bool,
    ) -> Array<VarDictionary> {
        self.query(|sim| {
            let point = Point::new(sim.state.origin.local(position));
            colliders(
                sim,
                point.into(),
                &selection(collision_mask, &exclude, collide_with_sensors)?,
            )
        })
    }

    /// Whether no wall, solid or pushable actor is between two points.
    #[func]
    fn has_line_of_sight(
        &self,
        from: Vector2,
        to: Vector2,
        #[opt(default = ALL)] collision_mask: u32,
    ) -> bool {
        self.query(|Sim { state, .. }| {
            let [from, to] = [from, to].map(|it| state.origin.local(it));
            Ok(state.select(&Selection::of_mask(collision_mask), |filter| {
                state.space.line_of_sight(from, to, filter)
            }))
        })
    }

    /// The wall or body that is nearest to a point, or an empty dictionary if none is in range. The result has `collider`,
    /// `distance` and the nearest `position`.
    #[func]
    fn find_nearest(
        &self,
        position: Vector2,
        max_distance: f32,
        #[opt(default = ALL)] collision_mask: u32,
        #[opt(default = Optional::default())] exclude: Optional,
        #[opt(default = false)] collide_with_sensors: bool,
    ) -> VarDictionary {
        self.query(|sim| {
            let (state, selection) =
                (&sim.state, selection(collision_mask, &exclude, collide_with_sensors)?);
            let point = Point::new(state.origin.local(position));
            let nearest =
                state.select(&selection, |filter| state.space.nearest(point, max_distance, filter));
            let result = nearest.map(|nearest| {
                let mut result = sim.collider(nearest.obstacle).to_dictionary();
                result.set("distance", nearest.distance);
                result.set("position", state.origin.global(nearest.point));
                result
            });
            Ok(result.unwrap_or_default())
        })
    }

    /// The position nearest to `near` at which a convex shape fits, for spawning. It is `Vector2.INF` if none is in range.
    #[func]
    fn find_free_position(
        &self,
        shape: Option<Gd<Shape2D>>,
        near: Vector2,
        max_distance: f32,
        #[opt(default = ALL)] collision_mask: u32,
    ) -> Vector2 {
        let found = self.query(|Sim { state, .. }| {
            let (shape, near) =
                (single(shape.as_ref(), Transform2D::IDENTITY)?, state.origin.local(near));
            let found = state.select(&Selection::of_mask(collision_mask), |filter| {
                state.space.nearest_free_position(shape, near, max_distance, filter)
            });
            Ok(found?.map(|position| state.origin.global(position)))
        });
        found.unwrap_or(Vector2::INF)
    }

    /// The outline of all that can be seen from a point within a radius, for a light or a guard's view. It is empty inside a wall.
    #[func]
    fn get_visibility_polygon(
        &self,
        eye: Vector2,
        radius: f32,
        #[opt(default = ALL)] collision_mask: u32,
    ) -> PackedVector2Array {
        self.query(|Sim { state, .. }| {
            let (sight, mut polygon) =
                (Circle::new(state.origin.local(eye), radius), VisibilityPolygon::new());
            state.select(&Selection::of_mask(collision_mask), |filter| {
                state.space.visibility_polygon(sight, filter, &mut polygon)
            })?;
            Ok(polygon.points().iter().map(|&point| state.origin.global(point)).collect())
        })
    }
}
