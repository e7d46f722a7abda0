//! A flow field's settings, and when it searches again.

use std::fmt;

use kasuri::tiles::{Cell, Revision, Tile, TileMap};
use kasuri::{Aabb, Error, Layer, Mask, Point, Shape, Vec2};

use super::Congestion;
use super::flow::Flow;
use super::graph::{Graph, Terrain, UNIT_COST};
use super::lattice::Lattice;
use super::search::{MAX_DISTANCE, Search};
use super::stencil::Stencils;

const MAX_COST: f32 = 1000.0;
/// The graph starts afresh when it has grown by this factor since its first search, so that an endless map cannot fill the
/// memory.
const MAX_GROWTH: usize = 8;

/// The shortest ways through a tile map to one or many goals, from everywhere within a range. One field serves any number
/// of enemies.
///
/// ```
/// use kasuri_game::FlowField;
/// use kasuri_game::tiles::{Tile, TileMap};
///
/// let mut map = TileMap::new([16.0, 16.0])?;
/// (-1..=1).try_for_each(|y| map.set([2, y], Tile::WALL))?;
///
/// let mut field = FlowField::new(400.0).radius(6.0);
/// let flow = field.update(&map, [[72.0, 8.0]])?;
/// assert_eq!(flow.distance([8.0, 8.0]).unwrap().round(), 109.0); // around the wall
/// assert!(flow.direction([8.0, 8.0]).y != 0.0);
/// # Ok::<(), kasuri_game::Error>(())
/// ```
///
/// A field is only a cache. Its results depend on its settings, the walls and the arguments of an update alone, so a rollback or a saved game
/// can leave it out.
#[derive(Clone)]
#[must_use]
#[doc(alias("pathfinding", "dijkstra_map", "distance_field", "navigation"))]
pub struct FlowField {
    range: f32,
    radius: f32,
    layers: Mask,
    has_diagonals: bool,
    costs: Vec<u16>,
    has_invalid_cost: bool,
    /// What the graph was built for.
    lattice: Option<Lattice>,
    pub(super) graph: Graph,
    /// The number of pages after the graph's first search, or zero.
    first_pages: usize,
    pub(super) search: Search,
    /// The walls that the search was made for, whether it was for this congestion, and the keys of its seeds.
    searched: (Revision, bool, Vec<(usize, Cell)>),
    congestion: Congestion,
    /// The nodes next to the goals, sorted.
    pub(super) seeds: Vec<Seed>,
    pub(super) goals: Vec<Vec2>,
    pub(super) stencils: Stencils,
}

impl FlowField {
    /// A field that covers the ways up to this length, in world units. It is for points on layer 0 that move in 8 directions.
    /// The range may be infinite if walls enclose the goals.
    pub fn new(range: f32) -> Self {
        Self {
            range,
            radius: 0.0,
            layers: Layer::default().into(),
            has_diagonals: true,
            costs: Vec::new(),
            has_invalid_cost: false,
            lattice: None,
            graph: Graph::default(),
            first_pages: 0,
            search: Search::default(),
            searched: Default::default(),
            congestion: Congestion::new(),
            seeds: Vec::new(),
            goals: Vec::new(),
            stencils: Stencils::default(),
        }
    }

    /// Sets the radius of the bodies, up to 7 tiles. The ways then avoid the gaps that are too narrow for them.
    #[doc(alias = "clearance")]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the layers of the bodies. The walls that block any of them are in the way.
    pub fn layers(self, layers: impl Into<Mask>) -> Self {
        Self { layers: layers.into(), ..self }
    }

    /// Sets whether the ways have diagonal steps, which is the default. Those never cut the corner of a full tile.
    #[doc(alias("four_way", "eight_way"))]
    pub fn diagonals(self, has_diagonals: bool) -> Self {
        Self { has_diagonals, ..self }
    }

    /// Sets how many times longer a step onto this kind of tile counts, from 1 to 1,000, to the nearest 64th. The default is
    /// 1. No way leads over a tile whose cost is infinite.
    #[doc(alias = "weight")]
    pub fn cost(mut self, tile: Tile, cost: f32) -> Self {
        let index = usize::from(tile.number());
        self.costs.resize(self.costs.len().max(index + 1), UNIT_COST as u16);
        self.costs[index] =
            if cost <= MAX_COST { (cost * UNIT_COST as f32 + 0.5) as u16 } else { 0 };
        self.has_invalid_cost |= !((1.0..=MAX_COST).contains(&cost) || cost == f32::INFINITY);
        Self { lattice: None, ..self }
    }

    /// Returns the flow towards the nearest of the goals. Call it in every frame: it searches again only if a goal has
    /// entered another cell, or the walls have changed. A goal inside a wall is left out.
    ///
    /// # Errors
    /// Fails if a setting or a goal is not valid, or if the ways reach into more than 65,536 chunks.
    pub fn update<'a>(
        &'a mut self,
        map: &'a TileMap,
        goals: impl IntoIterator<Item = impl Into<[f32; 2]>>,
    ) -> Result<Flow<'a>, Error> {
        self.update_around(map, goals, &Congestion::new())
    }

    /// The same as [`update`](Self::update), but a step onto floor that agents cover costs up to 3 more. That counts in the
    /// distances, and towards the range. It also searches again when the congestion has changed.
    ///
    /// # Errors
    /// Fails as `update` does.
    pub fn update_around<'a>(
        &'a mut self,
        map: &'a TileMap,
        goals: impl IntoIterator<Item = impl Into<[f32; 2]>>,
        congestion: &Congestion,
    ) -> Result<Flow<'a>, Error> {
        if self.congestion != *congestion {
            self.congestion.clone_from(congestion);
            self.searched.1 = false;
        }
        self.goals.clear();
        self.goals.extend(goals.into_iter().map(Vec2::of));
        let lattice = self.validate(map)?;
        let outcome = self.solve(map, lattice).or_else(|_| {
            // Pages from earlier goals may have taken the room.
            self.lattice = None;
            self.solve(map, lattice).inspect_err(|_| self.lattice = None)
        });
        outcome.map(|()| Flow { field: self, map, lattice })
    }

    fn validate(&self, map: &TileMap) -> Result<Lattice, Error> {
        if self.range.is_nan() || self.range < 0.0 {
            return Err(Error::unsuitable("a flow field's range", "0 or more"));
        } else if self.has_invalid_cost {
            return Err(Error::unsuitable("a tile's cost", "from 1 to 1,000, or infinite"));
        }
        for (index, &goal) in self.goals.iter().enumerate() {
            Shape::from(Point::new(goal))
                .validate()
                .map_err(|error| error.in_list("goal", index))?;
        }
        Lattice::new(map, self.radius, self.layers, self.has_diagonals)
    }

    fn solve(&mut self, map: &TileMap, lattice: Lattice) -> Result<(), Error> {
        if self.lattice.replace(lattice) != Some(lattice) {
            self.graph.clear();
            self.first_pages = 0;
            self.searched.0 = Revision::NONE;
        }
        let Self { graph, search, searched, seeds, goals, costs, first_pages, .. } = self;
        let terrain = Terrain { map, lattice: &lattice, costs };
        if searched.0 != map.revision() {
            graph.pages.iter_mut().for_each(|page| page.is_fresh = false);
        }
        find_seeds(graph, terrain, goals, seeds)?;
        if searched.0 == map.revision()
            && searched.1
            && searched.2.iter().copied().eq(seeds.iter().map(Seed::key))
        {
            return Ok(());
        }
        if graph.pages.len() > MAX_GROWTH * (*first_pages + 9) {
            graph.clear();
            find_seeds(graph, terrain, goals, seeds)?;
            *first_pages = 0;
        }
        // The region does not depend on where the goals are within their cells.
        let around = |seed: &Seed| {
            Aabb::from_center(
                lattice.position(graph.cell_of(seed.node)),
                lattice.size + Vec2::splat(self.range),
            )
        };
        let region = seeds
            .iter()
            .map(around)
            .reduce(Aabb::union)
            .unwrap_or(Aabb::new(Vec2::ZERO, Vec2::ZERO));
        self.congestion.spread(graph, &lattice, region, &mut search.delays)?;
        (searched.0, searched.1) = (map.revision(), true);
        searched.2.clear();
        searched.2.extend(seeds.iter().map(Seed::key));
        let range = (f64::from(self.range) / lattice.unit() + 0.5).min(MAX_DISTANCE.into());
        search.range = range as u32;
        search.run(graph, terrain, seeds.iter().map(|seed| seed.node))?;
        self.stencils.reset(&lattice, search.ways.len());
        *first_pages = if *first_pages == 0 { graph.pages.len() } else { *first_pages };
        Ok(())
    }
}

/// A node from which the search starts.
#[derive(Clone, Copy)]
pub(super) struct Seed {
    node: usize,
    /// The index of its goal.
    pub(super) goal: usize,
    /// The node nearest to the goal. It is another one if the body does not fit there.
    pub(super) nearest: Cell,
}

impl Seed {
    /// All of a seed that the search and the stencils depend on.
    fn key(&self) -> (usize, Cell) {
        (self.node, self.nearest)
    }
}

/// A goal starts from its nearest node. If the body does not fit there, it starts from all nodes around that can see it.
fn find_seeds(
    graph: &mut Graph,
    terrain: Terrain<'_>,
    goals: &[Vec2],
    seeds: &mut Vec<Seed>,
) -> Result<(), Error> {
    let Terrain { map, lattice, .. } = terrain;
    seeds.clear();
    for (index, &goal) in goals.iter().enumerate() {
        let Some((nearest, _)) = lattice.nearest(goal) else { continue };
        for cell in [nearest].into_iter().chain(lattice.around(nearest)) {
            let node = graph.find_or_add(cell)?;
            if !graph.page_of(node).is_fresh {
                graph.refresh(node, terrain)?;
            }
            let is_plain = cell == nearest && !graph.page_of(node).is_cluttered(node);
            if graph.page_of(node).is_open(node)
                && (is_plain || lattice.walls(map).line_of_sight(goal, lattice.position(cell)))
            {
                seeds.push(Seed { node, goal: index, nearest });
                if cell == nearest {
                    break;
                }
            }
        }
    }
    // The numbers of the nodes depend on earlier searches, and the cells do not.
    seeds.sort_unstable_by_key(|seed| (graph.cell_of(seed.node), seed.goal));
    seeds.dedup_by_key(|seed| seed.node);
    Ok(())
}

impl fmt::Debug for FlowField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FlowField")
            .field("range", &self.range)
            .field("radius", &self.radius)
            .field("layers", &self.layers)
            .field("diagonals", &self.has_diagonals)
            .finish_non_exhaustive()
    }
}
