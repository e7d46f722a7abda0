//! Finds the sensors that a body passes through, and what a sensor passes through.
//!
//! Moves take effect one after another, so each path is tested against the other bodies where they stand at that time.
//! Two bodies that cross each other in one frame therefore meet, whichever moves first.

use kasuri::{Error, Filter, Handle, Pose, Vec2};

use crate::attachments::compose;
use crate::contact_log::key_of;
use crate::{Role, Space};

#[derive(Debug, Default)]
pub(super) struct Trail {
    /// The positions that a body has gone through, from its start to its end.
    pub(super) points: Vec<Vec2>,
    /// The same for one slide of a longer move.
    pub(super) leg: Vec<Vec2>,
}

impl Space {
    /// Moves a sensor by `motion`, through walls too. Unlike a [teleport](Self::teleport), it meets the bodies on its way.
    ///
    /// # Errors
    /// Fails if the handle is stale, attached or not that of a sensor, or if the motion is not finite or leads beyond
    /// [`MAX_COORDINATE`](kasuri::MAX_COORDINATE).
    pub fn move_sensor(
        &mut self,
        sensor: Handle,
        motion: impl Into<[f32; 2]>,
    ) -> Result<(), Error> {
        self.check_unattached(sensor)?;
        if self.bodies[sensor].role != Role::Sensor {
            return Err(Error::unsuitable("this body", "a sensor"));
        }
        let (from, motion) = (self.bodies.pose(sensor).position, Vec2::of(motion));
        self.check_motion(sensor, from, motion)?;
        self.place(sensor, from + motion)?;
        self.sense_line(sensor, from);
        self.log.limit_growth(&self.bodies);
        Ok(())
    }

    /// Records what a body has passed on a straight line to its position.
    pub(super) fn sense_line(&mut self, body: Handle, from: Vec2) {
        let to = self.bodies.pose(body).position;
        if self.bodies.sensor_count > 0 && from != to {
            self.scratch.trail.points.clear();
            self.scratch.trail.points.extend([from, to]);
            self.sense_trail(body);
        }
    }

    /// Records what a body and its attached sensors have passed on the trail.
    pub(super) fn sense_trail(&mut self, body: Handle) {
        let Self { bodies, log, scratch, .. } = self;
        let rotation = bodies.pose(body).rotation;
        for part in [body].into_iter().chain(bodies.children(body)) {
            let Some(shape) = bodies.all.local_shape(part).filter(|_| bodies.is_active(part))
            else {
                continue;
            };
            let record = &bodies[part];
            let world = if record.role == Role::Sensor { &bodies.all } else { &bodies.sensors };
            let filter = Filter::new(record.mask).matching(|other| bodies.meet(part, other));
            for (index, ends) in scratch.trail.points.windows(2).enumerate() {
                let pose = Pose::new(ends[0], rotation);
                let pose = if part == body { pose } else { compose(pose, record.offset) };
                world.cast_all(shape.placed(pose), ends[1] - ends[0], filter, &mut scratch.hits);
                for hit in &scratch.hits {
                    // A pair that only touched at the start must end in this frame, and not in the next.
                    let key = key_of(part, hit.handle);
                    if hit.time > 0.0 || index == 0 && !log.was_touching(key) {
                        log.met.push((key, false));
                    }
                }
            }
        }
    }
}
