//! Formats the results of challenges: at the end of a game, for a chat, and for `tetris scores`.

use std::ops::RangeInclusive;

use tetris::Game;
use tetris::frontend::CellStyle;
use tetris::record::AssistFlag;
use tetris::text::format_count;
use tetris::view::TextBuffer;

use crate::game_number;
use crate::store::{ChallengeHistory, GameStatus, GameSummary};

/// A row's square is yellow if the row is cleared at most this many pieces behind par pace.
const PACE_TOLERANCE: u32 = 3;
/// The ranges of the distribution of results against par, with their labels.
const PAR_BUCKETS: [(RangeInclusive<i64>, &str); 4] =
    [(i64::MIN..=-1, "under"), (0..=0, "level"), (1..=5, "at +1 to +5"), (6..=i64::MAX, "over +5")];

/// The result of an ended challenge. None of its formats reveals a placement.
pub struct ChallengeResult<'a> {
    pub game: &'a Game,
    pub attempt: GameSummary,
    /// The current streak in days, or `None` if the game is not stored.
    pub streak: Option<usize>,
}

impl ChallengeResult<'_> {
    /// Formats the three-line result for a transcript. Line 2 has each piece's cleared row count.
    pub fn format_transcript(&self) -> String {
        let format_glyph =
            |row_count| if row_count == 0 { ".".into() } else { format!("{row_count}") };
        let clear_glyphs: String = self
            .game
            .iter_locks()
            .map(|(_, lock)| format_glyph(lock.cleared_row_count()))
            .collect();
        let (par, best) = self.get_targets();
        let title = self.attempt.category.format_title();
        let outcome = format_outcome(&self.attempt);
        format!(
            "{title}: {outcome} (par {par}, best known {best})\n{clear_glyphs}\n{}",
            self.format_details()
        )
    }

    /// Formats two lines, which fit under a frame on a 24-row terminal.
    pub fn format_summary(&self) -> String {
        format!("{}\n{}", self.format_headline(), self.format_details())
    }

    /// Formats the result as a chat message, with one coloured square per target row.
    pub fn format_chat_message(&self) -> String {
        let (par, _) = self.get_targets();
        let target_row_count = self.attempt.category.goal.target_row_count().unwrap_or(0);
        let mut clearing_piece_numbers =
            (1..).zip(self.game.iter_locks()).flat_map(|(piece_number, (_, lock))| {
                std::iter::repeat_n(piece_number, lock.cleared_row_count() as usize)
            });
        let select_square = |row_number: u32| {
            let par_pace = (par * row_number).div_ceil(target_row_count);
            match clearing_piece_numbers.next() {
                None => '⬛',
                Some(piece_number) if piece_number <= par_pace => '🟩',
                Some(piece_number) if piece_number <= par_pace + PACE_TOLERANCE => '🟨',
                Some(_) => '🟥',
            }
        };
        let squares: String = (1..=target_row_count).map(select_square).collect();
        format!("tetris {}\n{squares}\n{}", self.format_headline(), self.format_details())
    }

    /// Returns par and the piece count of the best known solution.
    fn get_targets(&self) -> (u32, u32) {
        let goal = self.attempt.category.goal;
        goal.par().zip(goal.best_piece_count()).unwrap_or_default()
    }

    fn format_headline(&self) -> String {
        let (par, best) = self.get_targets();
        let title = self.attempt.category.format_title();
        let outcome = format_outcome(&self.attempt);
        let comparison = match self.attempt.par_difference() {
            None => return format!("{title}: {outcome} (par {par}, best known {best})"),
            Some(0) => "level".into(),
            Some(difference) => format!("{difference:+}"),
        };
        let relation = if self.attempt.piece_count < best { "; beats the" } else { "," };
        format!("{title}: {outcome}, {comparison} (par {par}{relation} best known {best})")
    }

    fn format_details(&self) -> String {
        let streak = self
            .streak
            .map_or_default(|days| format!(" Daily streak: {}.", format_count(days, "day")));
        format!("{}.{streak}", format_attempt(&self.attempt))
    }
}

/// Renders the totals of `history`, followed by up to `max_entries` of its latest results.
pub fn render_challenge_table(history: &ChallengeHistory, max_entries: usize) -> TextBuffer {
    let mut table = TextBuffer::default();
    let results = history.find_best_attempts();
    if results.is_empty() {
        return table;
    }
    let par_results = results.iter().filter(|result| result.is_within_par());
    let unassisted_count = history.count_unassisted_pars();
    let totals = format!(
        "Challenges: {} of {} made par, {unassisted_count} at first try with no help. Streak: {}.",
        par_results.count(),
        results.len(),
        format_count(history.compute_current_streak(game_number::get_current_date()), "day")
    );
    table.push(&totals, CellStyle::Strong);
    table.push(
        &format!("Longest streak: {}.", format_count(history.compute_longest_streak(), "day")),
        CellStyle::Plain,
    );
    table.push(&format_par_distribution(&results), CellStyle::Plain);
    for result in results.iter().take(max_entries) {
        let goal = result.category.goal;
        let Some((number, par)) = goal.challenge_number().zip(goal.par()) else { continue };
        let outcome = format!("{} (par {par})", format_outcome(result));
        table.push(
            &format!("{number:>9}  {outcome:33}  {}", format_attempt(result)),
            CellStyle::Plain,
        );
    }
    table
}

fn format_par_distribution(results: &[&GameSummary]) -> String {
    let differences: Vec<_> = results.iter().filter_map(|result| result.par_difference()).collect();
    let counts = PAR_BUCKETS.map(|(range, label)| {
        format!(
            "{} {label}",
            differences.iter().filter(|difference| range.contains(difference)).count()
        )
    });
    format!("Against par: {}, {} lost.", counts.join(", "), results.len() - differences.len())
}

fn format_outcome(summary: &GameSummary) -> String {
    let goal_row_count = summary.category.goal.target_row_count().unwrap_or(0);
    let partial_prefix = if summary.status == GameStatus::Finished {
        String::new()
    } else {
        format!("{} of ", summary.row_count)
    };
    format!(
        "{partial_prefix}{goal_row_count} rows in {}",
        format_count(summary.piece_count, "piece")
    )
}

/// Formats the attempt number and the assistance, as in `Try 2, with hints and undo`.
fn format_attempt(attempt: &GameSummary) -> String {
    let assist_flags = &attempt.assist_flags;
    let assistance = match (
        assist_flags.contains(&AssistFlag::Advisor),
        assist_flags.contains(&AssistFlag::Undo),
    ) {
        (false, false) => "no help",
        (true, false) => "with hints",
        (false, true) => "with undo",
        (true, true) => "with hints and undo",
    };
    match attempt.attempt_number {
        1 => format!("First try, {assistance}"),
        attempt_number => format!("Try {attempt_number}, {assistance}"),
    }
}
