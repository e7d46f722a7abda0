//! The `queries` suite: raycasts and region queries in the `uniform` scene.

mod ours;
mod own;
mod peers;

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64;

use crate::Options;
use crate::harness::{FrameCounts, measure};
use crate::indexes::Bounds;
use crate::pairs::scene::{BodyShape, Scene, SceneKind};
use crate::ray::Ray;
use crate::report::Report;

const BODIES: usize = 100_000;
const QUERIES: usize = 10_000;
const REGION_HALF_SIZE: f32 = 20.0;
/// The maximum distance that a body moves, on each axis.
const MAX_STEP: f32 = 2.0;

#[derive(Clone, Copy, PartialEq)]
enum QueryCase {
    Ray,
    Region,
    MoveAndQuery,
    Diagonal,
    Contacts,
}

/// The input of one query: a ray, a region around its start, and a move to make first. Each case
/// uses only the parts that it needs.
#[derive(Clone, Copy, Default)]
struct Query {
    ray: Ray,
    body: usize,
    new_position: [f32; 2],
}

impl Query {
    fn region(&self) -> Bounds {
        Bounds::around(self.ray.from, REGION_HALF_SIZE)
    }

    /// The narrow phase test that the other contenders run on their candidates.
    #[inline]
    fn region_overlaps(&self, center: [f32; 2]) -> bool {
        let Bounds { min, max } = self.region();
        let [x, y] = [0, 1].map(|axis| center[axis] - center[axis].max(min[axis]).min(max[axis]));
        x * x + y * y <= BodyShape::RADIUS * BodyShape::RADIUS
    }
}

type Queries = Vec<Query>;

pub fn run(options: &Options, report: &mut Report) -> Result<(), String> {
    for (name, kind) in [
        ("ray", QueryCase::Ray),
        ("region", QueryCase::Region),
        ("move-and-ask", QueryCase::MoveAndQuery),
        ("diagonal", QueryCase::Diagonal),
        ("contacts", QueryCase::Contacts),
    ] {
        let case = format!("{name}/{BODIES}");
        if !options.wants(&case) {
            continue;
        }
        let mut scene = Scene::new(SceneKind::Uniform, BODIES);
        let (variants, calls) = match kind {
            QueryCase::Diagonal => (own::diagonal(&scene), own::DIAGONALS),
            QueryCase::Contacts => own::contacts(&scene),
            _ => {
                let mut variants = vec![ours::world(kind, &scene)];
                if !options.alone {
                    variants.extend(peers::variants(kind, &scene));
                    variants.extend(ours::quadtree(kind, &scene));
                }
                (variants, QUERIES)
            }
        };
        let mut rng = Pcg64::seed_from_u64(kind as u64);
        let randomize = |queries: &mut Queries| {
            queries.fill_with(|| {
                let body = rng.random_range(0..BODIES);
                scene.positions[body] =
                    scene.positions[body].map(|at| at + rng.random_range(-MAX_STEP..MAX_STEP));
                Query {
                    ray: Ray::random(&mut rng, scene.side),
                    body,
                    new_position: scene.positions[body],
                }
            });
        };
        let frame_counts = FrameCounts { warmup: 6, measured: options.frames };
        let measurements =
            measure(variants, &mut vec![Query::default(); QUERIES], randomize, frame_counts)
                .map_err(|message| format!("{case}: {message}"))?;
        report.case(&case, &measurements, calls)?;
    }
    Ok(())
}
