//! A shooter's collision step as it is written by hand. Each function counts its results.

use super::shooter::{
    Bullet, Disc, Enemy, Falling, ITEM_RANGES, KINDS, MARGIN, PLAYER_RADIUS, Shooter,
};

#[inline(always)]
fn is_within(x: f32, y: f32, distance: f32) -> bool {
    x * x + y * y <= distance * distance
}

/// Tests a circle against an ellipse by growing the ellipse, which is the usual approximation.
#[inline(always)]
#[expect(clippy::disallowed_methods, reason = "a game uses the platform's trigonometry")]
fn touches(bullet: &Bullet, [x, y]: [f32; 2], radius: f32) -> bool {
    let (x, y) = (x - bullet.x, y - bullet.y);
    is_within(x, y, bullet.reach + radius) && {
        let [long, short] = KINDS[bullet.kind as usize];
        long == short || {
            let (sin, cos) = bullet.angle.sin_cos();
            is_within(
                (x * cos + y * sin) / (long + radius),
                (y * cos - x * sin) / (short + radius),
                1.0,
            )
        }
    }
}

#[inline(always)]
fn count_bullets(game: &Shooter, touches: impl Fn(&Bullet, f32) -> bool) -> usize {
    let (mut hits, mut grazes, mut first_grazes) = (0, 0, 0);
    for bullet in &game.bullets {
        if bullet.is_alive && touches(bullet, PLAYER_RADIUS + MARGIN) {
            if touches(bullet, PLAYER_RADIUS) {
                hits += 1;
            } else {
                (grazes, first_grazes) =
                    (grazes + 1, first_grazes + usize::from(!bullet.has_grazed));
            }
        }
    }
    std::hint::black_box((hits, first_grazes));
    hits + grazes
}

pub fn round_bullets(game: &Shooter) -> usize {
    let [x, y] = game.player;
    count_bullets(game, |bullet, radius| {
        is_within(bullet.x - x, bullet.y - y, bullet.reach + radius)
    })
}

pub fn bullets(game: &Shooter) -> usize {
    count_bullets(game, |bullet, radius| touches(bullet, game.player, radius))
}

/// Whether a laser hits the player or grazes it.
fn is_near(nodes: &[Disc], [x, y]: [f32; 2]) -> bool {
    let mut grazes = false;
    for (start, end) in nodes.iter().zip(&nodes[1..]) {
        let ([along_x, along_y], [x, y]) =
            ([end.x - start.x, end.y - start.y], [x - start.x, y - start.y]);
        let fraction = ((x * along_x + y * along_y)
            / (along_x * along_x + along_y * along_y + 1e-9))
            .clamp(0.0, 1.0);
        let reach = start.radius + fraction * (end.radius - start.radius) + PLAYER_RADIUS;
        let [x, y] = [x - fraction * along_x, y - fraction * along_y];
        if is_within(x, y, reach) {
            return true;
        }
        grazes |= is_within(x, y, reach + MARGIN);
    }
    grazes
}

#[inline(always)]
fn hits_an_enemy(Falling { disc, is_alive, .. }: &Falling, enemies: &[Enemy]) -> bool {
    let hits = |enemy: &Enemy| {
        enemy.hitboxes.iter().any(|it| {
            is_within(enemy.x + it.x - disc.x, enemy.y + it.y - disc.y, it.radius + disc.radius)
        })
    };
    *is_alive && enemies.iter().any(hits)
}

#[inline(always)]
fn is_in_range(Falling { disc, is_alive, .. }: &Falling, [x, y]: [f32; 2], range: f32) -> bool {
    *is_alive && is_within(disc.x - x, disc.y - y, range)
}

pub fn frame(game: &Shooter) -> usize {
    let lasers = game.lasers.iter().filter(|nodes| is_near(nodes, game.player)).count();
    let shots = game.shots.iter().filter(|shot| hits_an_enemy(shot, &game.enemies)).count();
    let ranges = |item: &Falling| {
        ITEM_RANGES.iter().filter(|&&range| is_in_range(item, game.player, range)).count()
    };
    let cleared = |radius: f32| {
        game.bullets.iter().filter(|it| it.is_alive && touches(it, game.player, radius)).count()
    };
    bullets(game)
        + lasers
        + shots
        + game.items.iter().map(ranges).sum::<usize>()
        + game.bomb.map_or(0, cleared)
}

/// Changes the game as its collisions would.
pub fn apply(game: &mut Shooter) {
    for bullet in game.bullets.iter_mut().filter(|bullet| bullet.is_alive) {
        bullet.has_grazed |= touches(bullet, game.player, PLAYER_RADIUS + MARGIN);
        bullet.is_alive = !touches(bullet, game.player, game.bomb.unwrap_or(PLAYER_RADIUS));
    }
    game.shots.iter_mut().for_each(|shot| shot.is_alive &= !hits_an_enemy(shot, &game.enemies));
    game.items
        .iter_mut()
        .for_each(|item| item.is_alive &= !is_in_range(item, game.player, ITEM_RANGES[0]));
}
