//! The parts of a dungeon, as the dataclasses of `kasuri.maps`.

use kasuri_game::tiles::{Side, Tile};
use kasuri_game::{Mask, Shape};
use kasuri_maps::{
    Area, EditorTile, Form, LevelInfo, Object, Problem, Properties, Role, Room, TileDef,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{Arg, Out, choice, collect_items, name_of, outs, xy};
use crate::error::{Result, invalid};
use crate::tiles::FORMS;

const SIDES: &[(&str, Side)] =
    &[("min-x", Side::MinX), ("max-x", Side::MaxX), ("min-y", Side::MinY), ("max-y", Side::MaxY)];
const ROLES: &[(&str, Role)] = &[
    ("spawn", Role::Spawn),
    ("trigger", Role::Trigger),
    ("wall", Role::Wall(Tile::WALL)),
    ("other", Role::Other),
];

argument!(Arg<Properties>, hints.Properties, |object| {
    Ok(Arg(Properties::from_iter(collect_items::<(String, String)>(object)?)))
});

// A plain dictionary would take changes, and silently drop them.
output!(Out<Properties>, hints.Properties, |py, Out(properties)| class!(py, maps.Properties)?
    .call1((properties,)));

struct Shapes(Vec<Shape>);

output!(Shapes, hints.Shapes, |py, Shapes(shapes)| Ok(PyTuple::new(py, outs(shapes))?.into_any()));

output!(Out<Form>, hints.Form, |py, Out(form)| match form {
    Form::Shapes(shapes) | Form::OneWayShapes(_, shapes) => Shapes(shapes).into_pyobject(py),
    form => name_of(FORMS, &form).into_bound_py_any(py),
});

argument!(Arg<TileDef>, maps.TileDef, |object| {
    require!(object, maps.TileDef);
    let side: Option<Bound<'_, PyAny>> = field!(object, one_way);
    let form = match (field!(object, form as Form), side) {
        (form, None) => form,
        (Form::Shapes(shapes), Some(side)) => Form::OneWayShapes(choice(SIDES, &side)?, shapes),
        _ => return Err(invalid("one_way is for a form that is a list of shapes")),
    };
    let mut tile =
        TileDef::new(field!(object, symbol), form).blocks(field!(object, blocks as Mask));
    (tile.name, tile.properties) = (field!(object, name), field!(object, properties as Properties));
    Ok(Arg(tile))
});

record!(Out<TileDef>, maps.TileDef, |Out(it)| [
    it.symbol,
    Out(it.form.clone()),
    it.name,
    Out(it.blocks),
    if let Form::OneWayShapes(side, _) = it.form { name_of(SIDES, &side) } else { None },
    Out(it.properties),
]);

argument!(Arg<Object>, maps.MapObject, |object| {
    require!(object, maps.MapObject);
    let role = match choice(ROLES, &field!(object, role))? {
        Role::Wall(_) => Role::Wall(field!(object, tile as Tile)),
        role => role,
    };
    let (name, shapes): (String, _) = (field!(object, name), field!(object, shapes as Vec<Shape>));
    let mut new =
        Object::new(role, name, shapes.first().ok_or_else(|| invalid("an object needs a shape"))?);
    (new.class, new.id, new.group) =
        (field!(object, class_), field!(object, id), field!(object, group));
    (new.shapes, new.properties) = (shapes, field!(object, properties as Properties));
    Ok(Arg(new))
});

record!(Out<Object>, maps.MapObject, |Out(it)| [
    if let Role::Wall(_) = it.role { "wall" } else { name_of(ROLES, &it.role).unwrap_or("other") },
    Shapes(it.shapes),
    it.name,
    it.class,
    it.id,
    it.group,
    if let Role::Wall(tile) = it.role { tile } else { Tile::WALL }.number(),
    Out(it.properties),
]);

argument!(Arg<Room>, maps.Room, |object| {
    require!(object, maps.Room);
    let mut room = Room::new(field!(object, area as Area));
    (room.name, room.properties) = (field!(object, name), field!(object, properties as Properties));
    Ok(Arg(room))
});

record!(Out<Room>, maps.Room, |Out(it)| [Out(it.area), it.name, Out(it.properties)]);

record!(Out<Problem>, maps.Problem, |Out(it)| [
    it.to_string(),
    if let Problem::Unreachable { first, .. } = it { Some((first.x, first.y)) } else { None },
    if let Problem::InWall { object, .. } = it { Some(object) } else { None },
]);

record!(Out<LevelInfo>, maps.LevelInfo, |Out(it)| [
    it.name,
    it.iid,
    it.world,
    it.depth,
    xy(it.position),
    xy(it.size),
    it.neighbours,
]);

record!(Out<&EditorTile<'_>>, maps.EditorTile, |Out(it)| [
    it.layer,
    it.tileset,
    it.id,
    it.class,
    Out(it.properties.clone()),
    Shapes(it.shapes.to_vec()),
]);
