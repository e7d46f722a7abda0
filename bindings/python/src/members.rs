//! The methods that a world has for its colliders, and a space for its bodies.

use kasuri_game::{self as k, Handle, Layer, Mask, Shape, Vec2};
use pyo3::prelude::*;

use crate::arrays::{Ints, Vectors, ids, ints, points};
use crate::convert::{Arg, Column, Id, Out, xy};
use crate::error::Result;
use crate::space::Space;
use crate::world::World;

/// The value of a getter, which has none for a stale handle.
pub fn live<T>(value: Option<T>) -> Result<T> {
    Ok(value.ok_or(k::Error::StaleHandle)?)
}

macro_rules! members {
    ($class:ident) => {
        #[pymethods]
        impl $class {
            /// Removes a member, and returns whether it was still there. The next step ends its pairs.
            fn remove(&self, handle: Arg<Handle>) -> Result<bool> {
                Ok(self.0.write()?.remove(handle.0))
            }

            /// Removes these members, and skips those that are gone.
            fn remove_all(&self, handles: Column<i64>) -> Result {
                let (handles, mut state) = (handles.possible_ids()?, self.0.write()?);
                handles.into_iter().for_each(|handle| _ = state.remove(handle));
                Ok(())
            }

            fn __len__(&self) -> Result<usize> {
                Ok(self.0.read()?.len())
            }

            fn __contains__(&self, handle: i64) -> Result<bool> {
                let state = self.0.read()?;
                Ok(Handle::from_int(handle).is_some_and(|handle| state.contains(handle)))
            }

            /// All handles, in ascending order.
            fn handles(&self) -> Result<Ints> {
                Ok(ids(self.0.read()?.handles()))
            }

            /// The position of a member's origin, in world space.
            fn position(&self, handle: Arg<Handle>) -> Result<(f32, f32)> {
                live(self.0.read()?.position(handle.0).map(xy))
            }

            /// The position of each of these members.
            fn positions(&self, handles: Column<i64>) -> Result<Vectors> {
                let state = self.0.read()?;
                live(
                    handles
                        .ids()?
                        .into_iter()
                        .map(|it| state.position(it))
                        .collect::<Option<Vec<_>>>(),
                )
                .map(points)
            }

            /// Puts a member somewhere else. It meets nothing on the way.
            fn teleport(&self, handle: Arg<Handle>, position: Arg<Vec2>) -> Result {
                Ok(self.0.write()?.teleport(handle.0, position)?)
            }

            /// Sets a member's rotation about its origin. Rotation is not swept.
            fn set_rotation(&self, handle: Arg<Handle>, rotation: Arg<k::Rotation>) -> Result {
                Ok(self.0.write()?.set_rotation(handle.0, rotation.0)?)
            }

            /// A member's shape in world space.
            fn shape(&self, handle: Arg<Handle>) -> Result<Out<Shape>> {
                live(self.0.read()?.shape(handle.0).map(Out))
            }

            /// A member's shape in local space, as it was given.
            fn local_shape(&self, handle: Arg<Handle>) -> Result<Out<Shape>> {
                live(self.0.read()?.local_shape(handle.0).map(Out))
            }

            /// Replaces a member's shape, in local space.
            fn set_shape(&self, handle: Arg<Handle>, shape: Arg<Shape>) -> Result {
                Ok(self.0.write()?.set_shape(handle.0, shape.0)?)
            }

            /// The layer that a member is on.
            fn layer(&self, handle: Arg<Handle>) -> Result<u32> {
                live(self.0.read()?.layer(handle.0).map(Layer::number))
            }

            /// Moves a member to another layer.
            fn set_layer(&self, handle: Arg<Handle>, layer: Arg<Layer>) -> Result {
                Ok(self.0.write()?.set_layer(handle.0, layer.0)?)
            }

            /// The layers that a member collides with.
            fn mask(&self, handle: Arg<Handle>) -> Result<Out<Mask>> {
                live(self.0.read()?.mask(handle.0).map(Out))
            }

            /// Sets the layers that a member collides with.
            fn set_mask(&self, handle: Arg<Handle>, mask: Arg<Mask>) -> Result {
                Ok(self.0.write()?.set_mask(handle.0, mask.0)?)
            }

            /// The game's own number for a member.
            fn user(&self, handle: Arg<Handle>) -> Result<i64> {
                live(self.0.read()?.user(handle.0).map(|user| user as i64))
            }

            /// The game's own number for each of these members.
            fn users(&self, handles: Column<i64>) -> Result<Ints> {
                let state = self.0.read()?;
                let users = handles.ids()?.into_iter().map(|it| Some(state.user(it)? as i64));
                live(users.collect::<Option<Vec<_>>>()).map(ints)
            }

            /// Sets the game's own number for a member.
            fn set_user(&self, handle: Arg<Handle>, user: i64) -> Result {
                Ok(self.0.write()?.set_user(handle.0, user as u64)?)
            }

            /// Whether a member is switched on.
            fn is_enabled(&self, handle: Arg<Handle>) -> Result<bool> {
                live(self.0.read()?.is_enabled(handle.0))
            }

            /// Switches a member on or off. While it is off, it is in no pair and no query.
            fn set_enabled(&self, handle: Arg<Handle>, enabled: bool) -> Result {
                Ok(self.0.write()?.set_enabled(handle.0, enabled)?)
            }

            /// Whether a member is outside all active chunks or awake regions, and so in no pair.
            fn is_asleep(&self, handle: Arg<Handle>) -> Result<bool> {
                live(self.0.read()?.is_asleep(handle.0))
            }

            /// The only direction in which a member blocks, in local space, if it is one-way.
            fn one_way(&self, handle: Arg<Handle>) -> Result<Option<(f32, f32)>> {
                let state = self.0.read()?;
                live(state.contains(handle.0).then(|| state.one_way(handle.0).map(xy)))
            }

            /// Makes a member one-way. With `None`, it blocks from all sides.
            fn set_one_way(&self, handle: Arg<Handle>, direction: Option<Arg<Vec2>>) -> Result {
                Ok(self.0.write()?.set_one_way(handle.0, direction.map(|it| it.0))?)
            }

            /// The depth, normal and point of two members that touch. The normal points from `a` to `b`.
            fn contact(&self, a: Arg<Handle>, b: Arg<Handle>) -> Result<Option<Out<k::Contact>>> {
                let state = self.0.read()?;
                live(
                    (state.contains(a.0) && state.contains(b.0))
                        .then(|| state.contact(a.0, b.0).map(Out)),
                )
            }
        }
    };
}

members!(World);
members!(Space);
