use std::mem::MaybeUninit;

use kasuri::{Beam, BeamPlace, Circle, Shape};

use super::{KasuriCircle, KasuriShape, KasuriVec2};
use crate::boundary::{Buffer, CallResult, Failure, create_object, guard, slice_arg, write_found};
use crate::{KasuriError, KasuriStatus};

/// A straight or curved laser: a chain of circular nodes, joined by tapered capsules called links.
/// A test may report a hit for a gap of up to 1e-5 of a link's size. Use `kasuri_beam` to make a
/// shape from it.
#[derive(Debug)]
pub struct KasuriBeam(pub(super) Beam);

/// A point on a beam's centre line.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct KasuriBeamPlace {
    /// The distance along the centre line from the first node to this point.
    pub along: f32,
    /// The index of the link that contains this point. Link n joins nodes n and n + 1.
    pub link: u32,
    /// The position of this point, and the beam's radius there.
    pub node: KasuriCircle,
}

impl From<BeamPlace> for KasuriBeamPlace {
    fn from(place: BeamPlace) -> Self {
        Self { along: place.along, link: place.link as u32, node: place.node.into() }
    }
}

/// # Safety
/// The same as for [`KasuriShape::get`].
unsafe fn to_beam(shape: &KasuriShape) -> CallResult<Beam> {
    // SAFETY: the caller guarantees the same conditions.
    match unsafe { shape.get() }? {
        Shape::Beam(beam) => Ok(beam),
        _ => Err(Failure::invalid("the shape is not a beam")),
    }
}

/// Creates a beam from up to 100,000 nodes. A beam with no nodes hits nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_new(
    nodes: *const KasuriCircle,
    count: usize,
    beam: Option<&mut MaybeUninit<*mut KasuriBeam>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        create_object(require!(beam), || {
            // SAFETY: the caller follows the header's pointer rules.
            let nodes = unsafe { slice_arg(nodes, count, "nodes") }?;
            Ok(KasuriBeam(Beam::new(nodes.iter().copied().map(Circle::from))?))
        })
    })
}

/// Frees a beam.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_beam_free(beam: Option<Box<KasuriBeam>>) {
    drop(beam);
}

/// Replaces a beam's nodes, for a laser that bends or grows. A world stores its own copy of the
/// beam, so call `kasuri_world_set_shape` to update the collider.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_set_nodes(
    beam: Option<&mut KasuriBeam>,
    nodes: *const KasuriCircle,
    count: usize,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let nodes = unsafe { slice_arg(nodes, count, "nodes") }?;
        Ok(require!(beam).0.set_nodes(nodes.iter().copied().map(Circle::from))?)
    })
}

/// Gets the lengths of the harmless parts at the start and the end of a beam.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_beam_harmless_ends(
    beam: Option<&KasuriBeam>,
    start: Option<&mut MaybeUninit<f32>>,
    end: Option<&mut MaybeUninit<f32>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        let (start, end) = (require!(start), require!(end));
        let [start_length, end_length] = require!(beam).0.harmless_ends();
        start.write(start_length);
        end.write(end_length);
        Ok(())
    })
}

/// Sets the lengths of the harmless parts at the start and the end of a beam. The beam hits nothing
/// if the two parts overlap, or if a length is negative or not finite.
#[unsafe(no_mangle)]
pub extern "C" fn kasuri_beam_set_harmless_ends(
    beam: Option<&mut KasuriBeam>,
    start: f32,
    end: f32,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        require!(beam).0.set_harmless_ends(start, end);
        Ok(())
    })
}

/// Lists the nodes of a beam's harmful part, in world space. `beam` must be a beam shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_harmful_nodes(
    beam: Option<&KasuriShape>,
    nodes: *mut KasuriCircle,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let nodes = unsafe { Buffer::new(nodes, capacity, count, "nodes") }?;
        // SAFETY: the caller follows the header's pointer rules.
        nodes.fill(unsafe { to_beam(require!(beam)) }?.harmful_nodes())
    })
}

/// Finds the first point along a beam at which it touches a shape. If the shape blocks the laser,
/// end the laser there. `beam` must be a beam shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_first_hit(
    beam: Option<&KasuriShape>,
    shape: Option<&KasuriShape>,
    found: Option<&mut MaybeUninit<bool>>,
    place: Option<&mut MaybeUninit<KasuriBeamPlace>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let (beam, shape) = unsafe { (to_beam(require!(beam))?, require!(shape).get()?) };
        write_found(beam.first_hit(shape), require!(found), require!(place))
    })
}

/// Finds the point on the centre line of a beam's harmful part that is closest to `point`. `beam`
/// must be a beam shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn kasuri_beam_nearest(
    beam: Option<&KasuriShape>,
    point: KasuriVec2,
    found: Option<&mut MaybeUninit<bool>>,
    place: Option<&mut MaybeUninit<KasuriBeamPlace>>,
    error: Option<&mut MaybeUninit<KasuriError>>,
) -> KasuriStatus {
    guard(error, || {
        // SAFETY: the caller follows the header's pointer rules.
        let beam = unsafe { to_beam(require!(beam)) }?;
        write_found(beam.nearest(point), require!(found), require!(place))
    })
}
