//! The queries of a space.

use kasuri_game::{
    Error, Handle, Line, NearestObstacle, QueryFilter, Shape, Sight, VisibilityPolygon,
};
use wasm_bindgen::prelude::*;

use super::Space;
use crate::bullets::{List, Pool, with_list};
use crate::error::Result;
use crate::ids::{Id, live};
use crate::input::{Predicate, Record, matches};
use crate::output::{Reply, encodes, reply};
use crate::shapes::shape;

encodes! {
    for NearestObstacle: |it| [it.obstacle, it.distance, it.point];
    for Line: |it| [it.a, it.b, it.role, it.is_one_way, it.obstacle];
}

/// Runs a query with the filter at the start of its record. The rest of the record has the query's own arguments.
#[inline(never)]
fn query(
    record: &[f64],
    predicate: Option<Predicate>,
    run: &mut dyn FnMut(&mut Record<'_>, QueryFilter<'_>) -> Result<Reply>,
) -> Result<Reply> {
    let (it, test) = (&mut Record::new(record), |body: Handle| matches(&predicate, body));
    let mut filter =
        QueryFilter::new(it.mask()).walls(it.mask()).solids(it.flag()).sensors(it.flag());
    if let Some(actors) = it.next()? {
        filter = filter.actors(actors);
    }
    if let Some(body) = Handle::from_number(it.number()) {
        filter = filter.except(body);
    }
    run(it, if predicate.is_some() { filter.matching(&test) } else { filter })
}

#[wasm_bindgen]
impl Space {
    pub fn raycast(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            Ok(reply(self.0.raycast(it.vector(), it.vector(), filter)))
        })
    }

    pub fn shape_cast(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            Ok(reply(self.0.shape_cast(it.next::<Shape>()?, it.vector(), filter)?))
        })
    }

    pub fn line_of_sight(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            Ok(reply(self.0.line_of_sight(it.vector(), it.vector(), filter)))
        })
    }

    pub fn overlapping(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            let mut found = Vec::new();
            self.0.overlapping(&it.next::<Shape>()?, filter, &mut found)?;
            Ok(reply(found))
        })
    }

    pub fn is_free(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            Ok(reply(self.0.is_free(&it.next::<Shape>()?, filter)))
        })
    }

    pub fn nearest(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            Ok(reply(self.0.nearest(&it.next::<Shape>()?, it.float(), filter)))
        })
    }

    pub fn nearest_free_position(
        &self,
        record: &[f64],
        predicate: Option<Predicate>,
    ) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            let local: Shape = it.next()?;
            Ok(reply(self.0.nearest_free_position(local, it.vector(), it.float(), filter)?))
        })
    }

    pub fn visibility_polygon(
        &self,
        record: &[f64],
        predicate: Option<Predicate>,
    ) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            let sight: Sight = match it.next()? {
                Shape::Circle(light) => light.into(),
                Shape::Sector(cone) => cone.into(),
                _ => Err(Error::unsuitable("the sight", "a circle or a sector"))?,
            };
            let mut polygon = VisibilityPolygon::new();
            self.0.visibility_polygon(sight, filter, &mut polygon)?;
            Ok(reply(polygon.points()))
        })
    }

    pub fn edges(&self, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |it, filter| {
            let mut edges = Vec::new();
            self.0.edges(it.next::<Shape>()?.bounds(), filter, &mut edges)?;
            Ok(reply(edges))
        })
    }

    pub fn scan(&self, list: List, record: &[f64], predicate: Option<Predicate>) -> Result<Reply> {
        query(record, predicate, &mut |_, filter| {
            with_list!(&list, |bullets| {
                let mut hits = Vec::new();
                self.0.scan(bullets, filter, &mut hits);
                Ok(reply(hits))
            })
        })
    }

    pub fn stop_bullets(
        &self,
        pool: &mut Pool,
        record: &[f64],
        predicate: Option<Predicate>,
    ) -> Result<Reply> {
        query(record, predicate, &mut |_, filter| {
            let mut hits = Vec::new();
            self.0.stop_bullets(pool.edit(), filter, &mut hits);
            Ok(reply(hits))
        })
    }

    /// The bodies may have been removed since the step that reported them.
    pub fn contact(&self, a: f64, b: f64) -> Result<Reply> {
        live(a, |a| Some(reply(self.0.contact(a, Handle::from_number(b)?))))
    }

    pub fn outlines(&self, view: &[f64]) -> Result<Reply> {
        let mut lines = Vec::new();
        self.0.outlines(shape(view)?.bounds(), &mut lines)?;
        Ok(reply(lines))
    }
}
