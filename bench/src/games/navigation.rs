//! Distances to a goal that moves in every frame, and fields of view, in a dungeon of rooms and corridors.

use std::rc::Rc;

use bracket_pathfinding::prelude::{
    Algorithm2D, BaseMap, DijkstraMap, FieldOfViewAlg, Point, SmallVec,
};
use kasuri_game::{FieldOfView, FlowField, Mask};
use pathfinding::directed::dijkstra::{dijkstra_all, dijkstra_reach};

use crate::dungeon::{Dungeon, TILE};
use crate::harness::Variant;

const STEPS: [[i32; 2]; 8] = [[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]];
/// The viewers of one frame, and the side of their dungeon.
pub const VIEWERS: usize = 100;
const VIEWED_SIDE: i32 = 256;

/// The dungeon as the peers get it, with the steps from each cell worked out beforehand.
struct Grid {
    side: i32,
    is_wall: Vec<bool>,
    exits: Vec<u8>,
    /// Floor cells, at random.
    places: Vec<[i32; 2]>,
}

impl Grid {
    fn new(dungeon: &mut Dungeon) -> Rc<Self> {
        let side = dungeon.side;
        let places = (0..1000)
            .map(|_| dungeon.random_position(0.0).to_array().map(|at| (at / TILE) as i32))
            .collect();
        let cells = (0..side * side).map(|index| [index % side, index / side]);
        let exits = |[x, y]: [i32; 2]| {
            let is_open = |[dx, dy]: [i32; 2]| {
                [[0, 0], [dx, 0], [0, dy], [dx, dy]]
                    .iter()
                    .all(|[i, j]| !dungeon.is_wall([x + i, y + j]))
            };
            (0..8).fold(0, |bits, step| bits | u8::from(is_open(STEPS[step])) << step)
        };
        let is_wall = cells.clone().map(|cell| dungeon.is_wall(cell)).collect();
        Rc::new(Self { side, is_wall, exits: cells.map(exits).collect(), places })
    }

    fn place(&self, number: usize) -> [i32; 2] {
        self.places[number % self.places.len()]
    }

    fn goal(&self, frame: u32) -> u32 {
        let [x, y] = self.place(frame as usize);
        (y * self.side + x) as u32
    }

    /// Each neighbour, and whether it is diagonal.
    #[inline]
    fn neighbours(&self, index: u32) -> impl Iterator<Item = (u32, bool)> {
        let exits = self.exits[index as usize];
        let steps = (0..8).filter(move |step| exits >> step & 1 == 1);
        steps.map(move |step| {
            (index.wrapping_add_signed(STEPS[step][1] * self.side + STEPS[step][0]), step >= 4)
        })
    }

    fn weighted(&self, index: u32) -> impl Iterator<Item = (u32, u32)> {
        self.neighbours(index)
            .map(|(next, is_diagonal)| (next, if is_diagonal { 3363 } else { 2378 }))
    }
}

impl BaseMap for Grid {
    fn is_opaque(&self, index: usize) -> bool {
        self.is_wall[index]
    }

    fn get_available_exits(&self, index: usize) -> SmallVec<[(usize, f32); 10]> {
        let length = |is_diagonal: bool| if is_diagonal { std::f32::consts::SQRT_2 } else { 1.0 };
        self.neighbours(index as u32)
            .map(|(next, is_diagonal)| (next as usize, length(is_diagonal)))
            .collect()
    }
}

impl Algorithm2D for Grid {
    fn dimensions(&self) -> Point {
        Point::new(self.side, self.side)
    }
}

/// The result is the distance of one cell, in tenths of a tile.
pub fn flow_fields(side: usize, is_alone: bool) -> Vec<Variant<u32>> {
    let mut dungeon = Dungeon::new(side as i32);
    let (grid, map, mut field) =
        (Grid::new(&mut dungeon), dungeon.to_map(), FlowField::new(f32::INFINITY));
    let tenths = |distance: u32| (distance as f32 / 237.8) as usize;
    let [own, all, reach] = [(); 3].map(|()| grid.clone());
    let (mut distances, mut dijkstra) =
        (vec![0; side * side], DijkstraMap::new_empty(side, side, 1e9));
    let mut variants = vec![
        Variant::new("kasuri", "FlowField::update", move |&frame: &u32| {
            let flow = field.update(&map, [map.center_of(own.place(frame as usize))]);
            let distance = flow.expect("it is valid").distance(map.center_of(own.place(0)));
            (10.0 * distance.expect("the rooms are joined") / TILE) as usize
        }),
        Variant::new("pathfinding", "dijkstra_all", move |&frame: &u32| {
            let reached = dijkstra_all(&all.goal(frame), |&index| all.weighted(index));
            reached.get(&all.goal(0)).map_or(0, |it| tenths(it.1))
        }),
        Variant::new("pathfinding", "dijkstra_reach", move |&frame: &u32| {
            for item in dijkstra_reach(&reach.goal(frame), |&index| reach.weighted(index)) {
                distances[item.node as usize] = item.total_cost;
            }
            tenths(distances[reach.goal(0) as usize])
        }),
        Variant::new("bracket-pathfinding", "DijkstraMap::build", move |&frame: &u32| {
            DijkstraMap::clear(&mut dijkstra);
            dijkstra.map[grid.goal(frame) as usize] = 0.0;
            DijkstraMap::build(&mut dijkstra, &[grid.goal(frame) as usize], &*grid);
            (10.0 * dijkstra.map[grid.goal(0) as usize]) as usize
        }),
    ];
    variants.truncate(if is_alone { 1 } else { variants.len() });
    variants
}

/// The result is the number of visible cells. The algorithms differ in what they show past a corner.
pub fn fields_of_view(radius: usize, is_alone: bool) -> Vec<Variant<u32>> {
    let mut dungeon = Dungeon::new(VIEWED_SIDE);
    let (grid, map, mut view) = (Grid::new(&mut dungeon), dungeon.to_map(), FieldOfView::new());
    let viewers = |frame: u32| frame as usize * VIEWERS..(frame as usize + 1) * VIEWERS;
    let peer = |usage, algorithm: FieldOfViewAlg| {
        let grid = grid.clone();
        let frame = move |&frame: &u32| {
            let places = viewers(frame).map(|number| grid.place(number));
            places
                .map(|[x, y]| {
                    algorithm.field_of_view_set(Point::new(x, y), radius as i32, &*grid).len()
                })
                .sum()
        };
        Variant { tolerance: 0.25, ..Variant::new("bracket-pathfinding", usage, frame) }
    };
    let peers = [
        peer("recursive shadowcasting", FieldOfViewAlg::RecursiveShadowcasting),
        peer("symmetric shadowcasting", FieldOfViewAlg::SymmetricShadowcasting),
    ];
    let ours = Variant::new("kasuri", "FieldOfView::update", move |&frame: &u32| {
        let count = |number: usize| {
            view.update(&map, grid.place(number), radius as u32, Mask::ALL)
                .expect("the radius is valid");
            view.count()
        };
        viewers(frame).map(count).sum()
    });
    [ours].into_iter().chain(peers.into_iter().filter(|_| !is_alone)).collect()
}
