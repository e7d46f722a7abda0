//! Moves several solids as one.
//!
//! They move one at a time. The others and their riders are hidden meanwhile, so that no body is moved twice.

use kasuri::{Error, Handle, Mask, Vec2};

use crate::{Role, SolidMovement, Space};

#[derive(Debug, Default)]
pub(super) struct Compound {
    /// Each part with the index that sorts it, the leading one first.
    parts: Vec<(f32, Handle)>,
    /// The parts and their riders, sorted: the part that carries each, the body itself, and its mask.
    hidden: Vec<(Handle, Handle, Mask)>,
}

impl Space {
    /// Moves the parts of a compound solid, such as the floor and the walls of a cart, straight to a position. They act as one
    /// solid does in [`move_solid_to`](Self::move_solid_to). The parts are solids with the same position, so put their offsets
    /// into their shapes.
    ///
    /// # Errors
    /// Fails as `move_solid_to` does, if there are no parts, or if their positions differ.
    pub fn move_compound_to(
        &mut self,
        parts: &[Handle],
        position: impl Into<[f32; 2]>,
    ) -> Result<SolidMovement, Error> {
        let (first, goal) = match *parts {
            [] => return Err(Error::unsuitable("a compound solid", "at least one solid")),
            [part] => return self.move_solid_to(part, position),
            [first, ..] => (first, Vec2::of(position)),
        };
        let from = self.bodies.pose(first).position;
        for &part in parts {
            if self.bodies.get(part)?.role != Role::Solid || self.position(part) != Some(from) {
                return Err(Error::unsuitable("each part", "a solid at the same position"));
            }
            self.check_motion(part, from, goal - from)?;
        }
        let mut compound = std::mem::take(&mut self.scratch.compound);
        self.list_parts(parts, goal - from, &mut compound);
        let outcome = self.move_parts(&compound, from, goal);
        self.scratch.compound = compound;
        outcome
    }

    fn list_parts(&mut self, parts: &[Handle], motion: Vec2, compound: &mut Compound) {
        // The leading parts go first, so that nothing is pushed into them.
        let lag = |part| self.shape(part).map_or(0.0, |it| -it.bounds().center().dot(motion));
        compound.parts.clear();
        compound.parts.extend(parts.iter().map(|&part| (lag(part), part)));
        compound.parts.sort_unstable_by(|p, q| p.0.total_cmp(&q.0).then(p.1.cmp(&q.1)));
        compound.hidden.clear();
        for &part in parts {
            if self.bodies.is_active(part) && self.list_near(part, Vec2::ZERO) {
                self.gather_riders(part);
            }
            let load = self.scratch.rides.drain(..).map(|ride| ride.rider).chain([part]);
            compound.hidden.extend(load.map(|body| (part, body, self.bodies[body].mask)));
        }
        compound.hidden.sort_unstable_by_key(|it| (it.0, it.1));
    }

    fn show(&mut self, bodies: &[(Handle, Handle, Mask)], is_shown: bool) {
        for &(_, body, mask) in bodies {
            // Whether two bodies meet is decided by their records.
            self.bodies[body].mask = if is_shown { mask } else { Mask::NONE };
        }
    }

    fn move_parts(
        &mut self,
        Compound { parts, hidden }: &Compound,
        from: Vec2,
        goal: Vec2,
    ) -> Result<SolidMovement, Error> {
        let (mut position, mut crushed) = (goal, None);
        self.show(hidden, false);
        let outcome = parts.iter().try_for_each(|&(_, part)| {
            let own = &hidden[hidden.partition_point(|it| it.0 < part)
                ..hidden.partition_point(|it| it.0 <= part)];
            self.show(own, true);
            let moved = self.move_solid_to(part, position)?;
            (position, crushed) = (moved.position, moved.crushed.or(crushed));
            self.show(own, false);
            Ok(())
        });
        self.show(hidden, true);
        outcome?;
        // If a later part has stopped at a crushed body, the earlier ones have gone too far, and so have their riders.
        for &(_, part) in parts {
            if self.position(part) != Some(position) {
                self.move_solid_to(part, position)?;
                self.place(part, position)?;
                self.record_move(part, position - from);
            }
        }
        Ok(SolidMovement { position, left: goal - position, crushed })
    }
}
