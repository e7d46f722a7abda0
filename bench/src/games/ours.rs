//! A shooter's collision step with Kasuri, on the game's own structs.

use kasuri::bullets::{Bullets, Crossfire, Laser, Scanned, ShapeTable, ShotHit, scan, structs};
use kasuri::{Circle, Ellipse, Shape};

use super::Step;
use super::shooter::{Disc, ITEM_RANGES, KINDS, MARGIN, PLAYER_RADIUS, Shooter};
use crate::harness::Variant;

fn circle(disc: &Disc) -> Circle {
    Circle::new([disc.x, disc.y], disc.radius)
}

fn shape_table() -> ShapeTable {
    ShapeTable::new(KINDS.map(|[long, short]| match long == short {
        true => Shape::from(Circle::new([0.0; 2], long)),
        false => Ellipse::new([0.0; 2], [long, short], 0.0).into(),
    }))
}

#[inline(always)]
fn count_bullets(
    game: &Shooter,
    bullets: impl Bullets<Key = usize>,
    scanned: &mut Scanned,
) -> usize {
    scan(Circle::new(game.player, PLAYER_RADIUS), MARGIN, bullets, scanned);
    std::hint::black_box(
        scanned.grazes.iter().filter(|&&index| !game.bullets[index].has_grazed).count(),
    );
    scanned.hits.len() + scanned.grazes.len()
}

#[derive(Default)]
struct Buffers {
    scanned: Scanned,
    crossfire: Crossfire,
    hitboxes: Vec<Circle>,
    hits: Vec<ShotHit>,
}

fn frame(
    game: &Shooter,
    table: &ShapeTable,
    Buffers { scanned, crossfire, hitboxes, hits }: &mut Buffers,
) -> usize {
    let bullets = structs(&game.bullets, |it| table.place(it.kind, [it.x, it.y], it.angle))
        .filter(|it| it.is_alive);
    let mut count = count_bullets(game, &bullets, scanned);

    scan(
        Circle::new(game.player, PLAYER_RADIUS),
        MARGIN,
        structs(&game.lasers, |nodes| Laser::new(nodes, circle)),
        scanned,
    );
    count += scanned.hits.len() + scanned.grazes.len();

    hitboxes.clear();
    for enemy in &game.enemies {
        hitboxes.extend(
            enemy
                .hitboxes
                .iter()
                .map(|it| Circle::new([enemy.x + it.x, enemy.y + it.y], it.radius)),
        );
    }
    crossfire.first_hits(
        structs(&game.shots, |it| circle(&it.disc)).filter(|it| it.is_alive),
        &*hitboxes,
        hits,
    );

    let items = structs(&game.items, |it| circle(&it.disc)).filter(|it| it.is_alive);
    scan(Circle::new(game.player, ITEM_RANGES[0]), ITEM_RANGES[1] - ITEM_RANGES[0], items, scanned);
    count += hits.len() + 2 * scanned.hits.len() + scanned.grazes.len();

    if let Some(radius) = game.bomb {
        scan(Circle::new(game.player, radius), 0.0, &bullets, scanned);
        count += scanned.hits.len();
    }
    count
}

/// Makes a variant that scans the bullets which an expression gives.
macro_rules! scanning {
    ($contender:literal, $usage:literal, |$bullets:ident, $table:pat_param| $list:expr) => {{
        let (table, mut scanned) = (shape_table(), Scanned::default());
        Variant::new($contender, $usage, move |game: &Shooter| {
            let ($bullets, $table) = (&game.bullets[..], &table);
            count_bullets(game, $list, &mut scanned)
        })
    }};
}

pub fn variants(step: Step) -> Vec<Variant<Shooter>> {
    let (table, mut buffers) = (shape_table(), Buffers::default());
    match step {
        Step::Round => vec![
            scanning!("kasuri", "structs and filter", |bullets, _| {
                structs(bullets, |it| Circle::new([it.x, it.y], it.reach)).filter(|it| it.is_alive)
            }),
            scanning!("kasuri-option", "structs with an Option", |bullets, _| {
                structs(bullets, |it| it.is_alive.then(|| Circle::new([it.x, it.y], it.reach)))
            }),
        ],
        Step::Shaped => vec![
            scanning!("kasuri", "a table and filter", |bullets, table| {
                structs(bullets, |it| table.place(it.kind, [it.x, it.y], it.angle))
                    .filter(|it| it.is_alive)
            }),
            scanning!("kasuri-option", "a table with an Option", |bullets, table| {
                structs(bullets, |it| {
                    it.is_alive.then(|| table.place(it.kind, [it.x, it.y], it.angle))
                })
            }),
            scanning!("kasuri-ellipses", "an Option of an Ellipse", |bullets, _| {
                structs(bullets, |it| {
                    it.is_alive
                        .then(|| Ellipse::new([it.x, it.y], KINDS[it.kind as usize], it.angle))
                })
            }),
        ],
        Step::Whole => {
            vec![Variant::new("kasuri", "structs", move |game| frame(game, &table, &mut buffers))]
        }
    }
}
