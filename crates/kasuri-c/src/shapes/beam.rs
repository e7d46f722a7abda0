use std::mem::MaybeUninit;

use kasuri::{Beam, BeamPlace, Circle, Shape};

use super::{KasuriCircle, KasuriShape, KasuriVec2};
use crate::boundary::{Buffer, Failure, Outcome, answer, guard, hand_over, list};
use crate::{KasuriError, KasuriStatus};

/// A straight or curved laser: round nodes, joined by links that taper from one radius to the next. It
/// may err towards a hit by 1e-5 of a link's size. `kasuri_beam` makes a shape of it.
#[derive(Debug)]
pub struct KasuriBeam(pub(super) Beam);

/// A place on the line through a beam's nodes.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBeamPlace {
    /// The length of the line from the first node to here.
    pub along: f32,
    /// It lies between the node with this index and the next.
    pub link: u32,
    /// The place itself, and the beam's radius there.
    pub node: KasuriCircle,
}

impl From<BeamPlace> for KasuriBeamPlace {
    fn from(place: BeamPlace) -> Self {
        Self { along: place.along, link: place.link as u32, node: place.node.into() }
    }
}

/// # Safety
/// As for [`KasuriShape::get`].
unsafe fn beam_of(shape: &KasuriShape) -> Outcome<Beam> {
    // SAFETY: the contract is the same.
    match unsafe { shape.get() }? {
        Shape::Beam(beam) => Ok(beam),
        _ => Err(Failure::invalid("the shape is not a beam")),
    }
}

/// Makes the beam through up to 100,000 nodes. With none, it touches nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_new(
    nodes: *const KasuriCircle,
    count: usize,
    beam: Option<&mut MaybeUninit<*mut KasuriBeam>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        hand_over(need!(beam), || {
            // SAFETY: the header's contract.
            let nodes = unsafe { list(nodes, count, "nodes") }?;
            Ok(KasuriBeam(Beam::new(nodes.iter().copied().map(Circle::from))?))
        })
    })
}

/// Frees a beam.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_beam_free(beam: Option<Box<KasuriBeam>>) {
    drop(beam);
}

/// Replaces the nodes, for a laser that bends or grows. A world keeps the beam as it was given, so give
/// it again with `kasuri_world_set_shape`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_set_nodes(
    beam: Option<&mut KasuriBeam>,
    nodes: *const KasuriCircle,
    count: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let nodes = unsafe { list(nodes, count, "nodes") }?;
        Ok(need!(beam).0.set_nodes(nodes.iter().copied().map(Circle::from))?)
    })
}

/// The lengths that are harmless at its start and at its end.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_beam_harmless_ends(
    beam: Option<&KasuriBeam>,
    start: Option<&mut MaybeUninit<f32>>,
    end: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (start, end) = (need!(start), need!(end));
        let [start_length, end_length] = need!(beam).0.harmless_ends();
        start.write(start_length);
        end.write(end_length);
        Ok(())
    })
}

/// Makes these lengths at its start and its end harmless. It touches nothing if they overlap, or if one
/// is negative or not finite.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_beam_set_harmless_ends(
    beam: Option<&mut KasuriBeam>,
    start: f32,
    end: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        need!(beam).0.set_harmless_ends(start, end);
        Ok(())
    })
}

/// The placed nodes of a beam's harmful part. `beam` is a shape of that kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_harmful_nodes(
    beam: Option<&KasuriShape>,
    nodes: *mut KasuriCircle,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let nodes = unsafe { Buffer::new(nodes, capacity, count, "nodes") }?;
        // SAFETY: the header's contract.
        nodes.fill(unsafe { beam_of(need!(beam)) }?.harmful_nodes())
    })
}

/// The first place from its start where a beam touches a shape. A laser that the shape stops would end
/// there. `beam` is a shape of that kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_first_hit(
    beam: Option<&KasuriShape>,
    shape: Option<&KasuriShape>,
    found: Option<&mut MaybeUninit<bool>>,
    place: Option<&mut MaybeUninit<KasuriBeamPlace>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let (beam, shape) = unsafe { (beam_of(need!(beam))?, need!(shape).get()?) };
        answer(beam.first_hit(shape), need!(found), need!(place))
    })
}

/// The place on a beam's harmful part whose centre is nearest to a point. `beam` is a shape of that kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_nearest(
    beam: Option<&KasuriShape>,
    point: KasuriVec2,
    found: Option<&mut MaybeUninit<bool>>,
    place: Option<&mut MaybeUninit<KasuriBeamPlace>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the header's contract.
        let beam = unsafe { beam_of(need!(beam)) }?;
        answer(beam.nearest(point), need!(found), need!(place))
    })
}
