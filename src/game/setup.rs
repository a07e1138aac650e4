//! The initial configuration of a game, including its piece sequence.

use std::ops::RangeInclusive;

use super::preset::{self, ParsePiecesError, PresetPiece};
use super::{Game, Goal, LevelProgression, Mode, Rules};
use crate::board::{Board, CellKinds, ParseBoardError, ParsedBoard};
use crate::piece::{Kind, Piece};
use crate::rng::GameRng;

/// A builder for the initial configuration of a game.
///
/// ```
/// use tetris::{Rules, Setup};
///
/// let game = Setup::new(Rules::Modern, 7).board("###....###")?.pieces("IO")?.start();
/// assert_eq!(game.position().board().height(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setup {
    pub(crate) rules: Rules,
    pub(crate) seed: u64,
    pub(crate) board: Board,
    pub(crate) cell_kinds: CellKinds,
    pub(crate) preset_pieces: Vec<PresetPiece>,
    /// The active piece in the board diagram. Preset pieces take precedence over it.
    pub(crate) diagram_piece: Option<Piece>,
    pub(crate) level: u32,
    pub(crate) level_progression: LevelProgression,
    pub(crate) goal: Goal,
}

impl Setup {
    /// The range of valid starting levels. Gravity reaches its maximum speed at the last level.
    pub const LEVELS: RangeInclusive<u32> = 1..=20;

    /// Creates a setup for `rules` with an empty board. `seed` generates the same piece sequence on
    /// every platform.
    pub fn new(rules: Rules, seed: u64) -> Self {
        let board = Board::empty(rules.width());
        Self {
            rules,
            seed,
            board,
            cell_kinds: CellKinds::default(),
            preset_pieces: Vec::new(),
            diagram_piece: None,
            level: 1,
            level_progression: LevelProgression::Rising,
            goal: Goal::Endless,
        }
    }

    /// Creates a setup for an arcade game in `mode`, under the modern rules. `level` is clamped to
    /// [`LEVELS`](Self::LEVELS).
    pub fn arcade(seed: u64, mode: Mode, level: u32) -> Self {
        let level = level.clamp(*Self::LEVELS.start(), *Self::LEVELS.end());
        Self { goal: Goal::Arcade(mode), level, ..Self::new(Rules::Modern, seed) }
    }

    /// Sets the [`LevelProgression`] of an [`arcade`](Self::arcade) game. Has no effect on other
    /// games.
    #[must_use]
    pub fn with_level_progression(self, level_progression: LevelProgression) -> Self {
        if self.mode().is_some() { Self { level_progression, ..self } } else { self }
    }

    /// Parses `board_text`, either the bottom rows of a board or a copied frame, as the initial
    /// board. An empty cell is `.` or `_`, and a filled cell is `#`, `X` or a piece letter. An
    /// optional first line may contain the height.
    ///
    /// If the `[]` cells of a frame form a piece, that piece replaces the seed's first piece,
    /// unless [`pieces`](Self::pieces) is set. If two rotations match those cells, the first in
    /// [`Rotation::ALL`](crate::Rotation::ALL) is used.
    ///
    /// # Errors
    ///
    /// Returns an error if a row has the wrong width, is full or contains an invalid character, or
    /// if there are more than 20 rows, or if four or more `[]` cells form no piece.
    pub fn board(self, board_text: &str) -> Result<Self, ParseBoardError> {
        let (ParsedBoard { board, cell_kinds }, piece) =
            ParsedBoard::parse(board_text, self.rules.width(), self.rules.kinds())?;
        let diagram_piece = piece.filter(|_| self.preset_pieces.is_empty());
        Ok(Self { board, cell_kinds, diagram_piece, ..self })
    }

    /// Presets the first pieces of the sequence from `letters`, such as `IOL`. Under the BaseCase
    /// and relaxed rules, a letter may be followed by the piece's leftmost column at spawn, as in
    /// `O3,L15`.
    ///
    /// # Errors
    ///
    /// Returns an error if a letter is not a piece kind of the rule set, or if the piece cannot
    /// spawn in the specified column.
    pub fn pieces(self, letters: &str) -> Result<Self, ParsePiecesError> {
        let preset_pieces = preset::parse_preset_pieces(letters, self.rules)?;
        let diagram_piece = self.diagram_piece.filter(|_| preset_pieces.is_empty());
        Ok(Self { preset_pieces, diagram_piece, ..self })
    }

    /// Returns the rule set.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Returns the seed of the piece sequence.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns the mode of an arcade game, or `None` for any other game.
    pub fn mode(&self) -> Option<Mode> {
        self.goal.mode()
    }

    /// Returns the level if the progression is [`LevelProgression::Fixed`], and otherwise `None`.
    pub fn fixed_level(&self) -> Option<u32> {
        (self.level_progression == LevelProgression::Fixed).then_some(self.level)
    }

    /// Returns the starting level.
    pub fn level(&self) -> u32 {
        self.level
    }

    /// Returns the goal of the game.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Creates a game from this setup, with no actions applied.
    pub fn start(self) -> Game {
        Game::from_setup(self)
    }

    /// Returns `true` if the player specified the board or the pieces. The generated board of a
    /// puzzle or a challenge is not custom.
    pub(crate) fn is_custom_position(&self) -> bool {
        let has_custom_board = self.board.height() > 0 && !self.goal.is_numbered();
        has_custom_board || !self.preset_pieces.is_empty() || self.diagram_piece.is_some()
    }

    /// Returns the piece at `piece_index` in the sequence, at its spawn position. The result
    /// depends only on the setup, so no action or undo can change it.
    pub(crate) fn generate_piece(&self, piece_index: usize) -> Piece {
        let mut rng = self.create_rng(piece_index);
        let kinds = self.rules.kinds();
        // Always sample `random_kind`, so that the column is the second sample from `rng`.
        let random_kind = kinds[rng.sample_below(kinds.len())];
        let preset = self.preset_pieces.get(piece_index);
        let kind = if let Some(preset) = preset {
            preset.kind
        } else if self.rules.has_fixed_spawn() {
            self.draw_from_bag(piece_index - self.preset_pieces.len())
        } else {
            random_kind
        };
        let mut spawns = self.rules.iter_spawn_positions(kind);
        let column = preset.and_then(|preset| preset.column);
        let spawn_index = column.unwrap_or_else(|| rng.sample_below(spawns.len()));
        spawns.nth(spawn_index).expect("spawn_index is within the spawn positions")
    }

    fn draw_from_bag(&self, piece_index: usize) -> Kind {
        let mut bag = Kind::ALL;
        let mut rng = self.create_rng(piece_index / bag.len());
        for i in (1..bag.len()).rev() {
            bag.swap(i, rng.sample_below(i + 1));
        }
        bag[piece_index % bag.len()]
    }

    fn create_rng(&self, stream_index: usize) -> GameRng {
        // Hash the seed so that adjacent seeds do not generate the same sequence offset by one.
        let key = GameRng::new(self.seed).next_u64();
        GameRng::new(key.wrapping_add(stream_index as u64))
    }
}
