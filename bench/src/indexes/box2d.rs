//! Box2D's dynamic AABB tree.

use std::ffi::{c_int, c_void};

use boxdd_sys::ffi;

use super::{Bounds, DynamicIndex, Index};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Box2dUpdate {
    /// Removes and inserts each changed leaf.
    Move,
    /// Enlarges the ancestors and then rebuilds that part, as Box2D's own step does.
    EnlargeAndRebuild,
}

pub struct Box2dTree {
    tree: ffi::b2DynamicTree,
    proxies: Vec<c_int>,
    update: Box2dUpdate,
}

impl Box2dTree {
    pub fn new(update: Box2dUpdate) -> Self {
        // SAFETY: any positive capacity is valid.
        Self { tree: unsafe { ffi::b2DynamicTree_Create(16) }, proxies: Vec::new(), update }
    }

    fn create(&mut self, bounds: Bounds, id: u32) -> c_int {
        // SAFETY: the tree is alive, and the scenes' boxes are finite and not inverted.
        unsafe { ffi::b2DynamicTree_CreateProxy(&mut self.tree, aabb(bounds), 1, id.into()) }
    }
}

impl Drop for Box2dTree {
    fn drop(&mut self) {
        // SAFETY: the tree is alive, and is not used again.
        unsafe { ffi::b2DynamicTree_Destroy(&mut self.tree) }
    }
}

fn aabb(Bounds { min, max }: Bounds) -> ffi::b2AABB {
    let vector = |[x, y]: [f32; 2]| ffi::b2Vec2 { x, y };
    ffi::b2AABB { lowerBound: vector(min), upperBound: vector(max) }
}

unsafe extern "C" fn on_leaf<F: FnMut(u32)>(_: c_int, id: u64, context: *mut c_void) -> bool {
    // SAFETY: `query` passes its own `F`, which outlives the call.
    unsafe { (*context.cast::<F>())(id as u32) };
    true
}

fn query<F: FnMut(u32)>(tree: &ffi::b2DynamicTree, region: Bounds, mut found: F) {
    // SAFETY: the tree is alive, and the callback is the one for the context's type.
    unsafe {
        ffi::b2DynamicTree_QueryAll(tree, aabb(region), Some(on_leaf::<F>), (&raw mut found).cast())
    };
}

impl Index for Box2dTree {
    fn fill(&mut self, boxes: &[Bounds]) {
        self.proxies = boxes.iter().zip(0..).map(|(&bounds, id)| self.create(bounds, id)).collect();
        // SAFETY: the tree is alive.
        unsafe { ffi::b2DynamicTree_Rebuild(&mut self.tree, true) };
    }

    fn update(&mut self, boxes: &[Bounds], moved: &[u32], replaced: &[u32]) {
        for &id in replaced {
            // SAFETY: the proxy is this tree's, and is replaced at once.
            unsafe { ffi::b2DynamicTree_DestroyProxy(&mut self.tree, self.proxies[id as usize]) };
            self.proxies[id as usize] = self.create(boxes[id as usize], id);
        }
        moved.iter().for_each(|&id| self.move_one(id, boxes[id as usize]));
        self.end_frame();
    }

    fn first_hit(
        &mut self,
        from: [f32; 2],
        motion: [f32; 2],
        time: impl Fn(u32) -> Option<f32>,
    ) -> Option<(u32, f32)> {
        let [origin, translation] = [from, motion].map(|[x, y]| ffi::b2Vec2 { x, y });
        cast_ray(&self.tree, ffi::b2RayCastInput { origin, translation, maxFraction: 1.0 }, time)
    }

    fn query_each(
        &mut self,
        regions: impl Iterator<Item = (u32, Bounds)>,
        mut found: impl FnMut(u32, u32),
    ) {
        for (query_id, region) in regions {
            query(&self.tree, region, |id| found(query_id, id));
        }
    }
}

struct RayContext<F> {
    time: F,
    best: Option<(u32, f32)>,
}

unsafe extern "C" fn on_ray_leaf<F: Fn(u32) -> Option<f32>>(
    _: *const ffi::b2RayCastInput,
    _: c_int,
    id: u64,
    context: *mut c_void,
) -> f32 {
    // SAFETY: `cast_ray` passes its own `RayContext<F>`, which outlives the call.
    let ray = unsafe { &mut *context.cast::<RayContext<F>>() };
    let time = (ray.time)(id as u32).filter(|&time| ray.best.is_none_or(|best| time < best.1));
    ray.best = time.map(|time| (id as u32, time)).or(ray.best);
    // Box2D clips the ray to the returned time, and ignores the leaf if it is -1.
    time.unwrap_or(-1.0)
}

fn cast_ray<F: Fn(u32) -> Option<f32>>(
    tree: &ffi::b2DynamicTree,
    input: ffi::b2RayCastInput,
    time: F,
) -> Option<(u32, f32)> {
    let mut ray = RayContext { time, best: None };
    // SAFETY: the tree is alive, and the callback is the one for the context's type.
    unsafe {
        ffi::b2DynamicTree_RayCast(
            tree,
            &input,
            u64::MAX,
            Some(on_ray_leaf::<F>),
            (&raw mut ray).cast(),
        )
    };
    ray.best
}

impl DynamicIndex for Box2dTree {
    fn move_one(&mut self, id: u32, bounds: Bounds) {
        let change = match self.update {
            Box2dUpdate::Move => ffi::b2DynamicTree_MoveProxy,
            Box2dUpdate::EnlargeAndRebuild => ffi::b2DynamicTree_EnlargeProxy,
        };
        // SAFETY: the proxy is this tree's, and the box is valid.
        unsafe { change(&mut self.tree, self.proxies[id as usize], aabb(bounds)) };
    }

    fn end_frame(&mut self) {
        if self.update == Box2dUpdate::EnlargeAndRebuild {
            // SAFETY: the tree is alive.
            unsafe { ffi::b2DynamicTree_Rebuild(&mut self.tree, false) };
        }
    }
}
