//! Isometric maps, as the square grids that they are.

use kasuri::{Aabb, Circle, Shape, Vec2};
use kasuri_maps::Dungeon;

use crate::{import, load, refusal};

const MAP: &str = "<map orientation='isometric' width='3' height='2' tilewidth='48' tileheight='24'>
    <tileset firstgid='1' name='a' tilewidth='48' tileheight='24'>
      <tile id='1'><objectgroup><object><polygon points='24,0 36,6 24,12 12,6'/></object></objectgroup></tile>
    </tileset>
    <layer name='Collision' width='3' height='2'><data encoding='csv'>1,0,0,1,2,0</data></layer>
    <objectgroup><object x='48' y='6' width='24' height='12'/><object x='24' y='24' width='12' height='12'><ellipse/></object></objectgroup>
</map>";

#[test]
fn cells_objects_and_tile_shapes_lie_in_the_plane() {
    let dungeon = load(MAP);
    assert_eq!(
        (&dungeon.to_rows().unwrap()[..], dungeon.tile_size()),
        ("#..\n##.\n", Vec2::new(24.0, 24.0))
    );
    let shapes: Vec<&Shape> = dungeon.objects.iter().flat_map(|it| &it.shapes).collect();
    assert_eq!(
        shapes,
        [&Aabb::new([48.0, 6.0], [72.0, 18.0]).into(), &Circle::new([30.0, 30.0], 6.0).into()]
    );
    // The top quarter of the diamond is the first quarter of the cell.
    let walls = import(MAP, &["tile-shapes"], &[]).unwrap().to_tile_map().unwrap();
    assert_eq!(
        Vec::from_iter(walls.cell_shapes([1, 1]).iter().map(Shape::bounds)),
        [Aabb::new([24.0, 24.0], [36.0, 36.0])]
    );
}

#[test]
fn positions_convert_to_the_screen_and_back() {
    let dungeon = load(MAP);
    let view = dungeon.isometric().unwrap();
    // The four corners of Tiled's picture, which is 120×60.
    for (position, pixel) in [
        ([0.0, 0.0], [48.0, 0.0]),
        ([72.0, 0.0], [120.0, 36.0]),
        ([72.0, 48.0], [72.0, 60.0]),
        ([0.0, 48.0], [0.0, 24.0]),
    ] {
        assert_eq!(
            (view.to_screen(position), view.to_world(pixel)),
            (pixel.into(), position.into())
        );
    }
    for saved in [dungeon.to_xml(), dungeon.to_tmx()] {
        assert_eq!(load(saved.unwrap()).isometric(), Some(view));
    }
    assert_eq!(Dungeon::from_bytes("#").unwrap().isometric(), None);
}

#[test]
fn other_projections_are_refused_by_name() {
    for name in ["staggered", "hexagonal"] {
        assert!(refusal(MAP.replace("isometric", name)).to_string().contains(name));
    }
}
