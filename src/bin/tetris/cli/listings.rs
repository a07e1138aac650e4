//! `tetris games` and `tetris scores`

use super::environment::Env;
use super::{Result, output};
use crate::render::listings;

/// The maximum number of finished games listed: in total for `games`, and per leaderboard for
/// `scores`.
const MAX_LISTED_GAMES: usize = 10;

pub fn list_games(env: &Env) -> Result {
    let catalog = env.store.read_catalog(|| false)?;
    output::print_result(
        listings::render_game_list(&catalog, MAX_LISTED_GAMES, "tetris play --resume")
            .display(env.color_mode),
    )
}

pub fn list_scores(env: &Env) -> Result {
    let catalog = env.store.read_catalog(|| false)?;
    output::print_result(
        listings::render_scores(catalog, &env.store.load_solved_puzzles(), MAX_LISTED_GAMES)
            .display(env.color_mode),
    )
}
