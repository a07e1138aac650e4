//! The game state and its transition on each action.

use std::fmt;
use std::sync::Arc;

use super::{
    Action, ActionError, Ending, LockResult, PlayError, Rules, Setup, Spin, Tally, ToMoves,
    apply_actions, spawn_modern_piece,
};
use crate::board::{Board, CellKinds};
use crate::piece::{Kind, Piece};

/// The number of next pieces displayed under the modern rules.
const PREVIEW_COUNT: usize = 5;
/// The number of next pieces displayed in a puzzle or a challenge.
const QUEUE_LENGTH: usize = 3;

/// The state of a game between actions. `Display` writes its [`frame`](crate::view::frame).
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    setup: Arc<Setup>,
    board: Board,
    cell_kinds: CellKinds,
    piece: Piece,
    /// The kick index of the piece's last movement, if that was a rotation under the modern rules.
    pub(crate) kick_index: Option<u8>,
    /// The number of pieces consumed from the piece sequence.
    generated_count: usize,
    held_kind: Option<Kind>,
    /// Whether hold has been used since the last lock.
    has_held: bool,
    /// The number of actions since the last lock.
    pub(crate) actions_since_lock: usize,
    tally: Tally,
    pub(super) ending: Option<Ending>,
}

impl Position {
    pub(super) fn new(setup: Setup) -> Self {
        let first_piece = setup.generate_piece(0);
        let mut position = Self {
            board: setup.board,
            cell_kinds: setup.cell_kinds,
            piece: first_piece,
            kick_index: None,
            generated_count: 1,
            held_kind: None,
            has_held: false,
            actions_since_lock: 0,
            tally: Tally::new(setup.level, setup.level_progression),
            ending: None,
            setup: Arc::new(setup),
        };
        position.spawn_piece(position.setup.diagram_piece.unwrap_or(first_piece));
        // Restore the coordinates of `diagram_piece`, because spawning may have moved it down.
        position.piece = position.setup.diagram_piece.unwrap_or(position.piece);
        position
    }

    /// Returns the setup that the game started from.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Returns the rule set.
    pub fn rules(&self) -> Rules {
        self.setup.rules
    }

    /// Returns the board, which contains the locked cells but not the active piece.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Returns the active piece or, after [`Ending::BlockOut`], the piece that failed to spawn.
    /// Returns `None` after any other ending.
    pub fn piece(&self) -> Option<Piece> {
        matches!(self.ending, None | Some(Ending::BlockOut)).then_some(self.piece)
    }

    /// Returns the active piece, or `None` if the game has ended.
    pub fn active_piece(&self) -> Option<Piece> {
        self.ending.is_none().then_some(self.piece)
    }

    /// Returns the kind of the held piece, if any.
    pub fn held_kind(&self) -> Option<Kind> {
        self.held_kind
    }

    /// Returns the kinds of the next pieces to display. Only the modern rules have previews.
    pub fn previews(&self) -> impl Iterator<Item = Kind> {
        let visible_count = if self.rules().has_hold() { PREVIEW_COUNT } else { 0 };
        (self.generated_count..self.generated_count + visible_count)
            .map(|index| self.setup.generate_piece(index).kind)
    }

    /// Returns the next pieces displayed in a puzzle or a challenge, each at its spawn position.
    pub fn queued_pieces(&self) -> impl Iterator<Item = Piece> {
        let piece_limit = self.setup.goal.piece_limit().unwrap_or(0) as usize;
        let visible_count = if self.ending.is_none() { QUEUE_LENGTH } else { 0 };
        (self.generated_count..piece_limit)
            .take(visible_count)
            .map(|index| self.setup.generate_piece(index))
    }

    /// Returns the score, cleared row count, locked piece count and level.
    #[doc(alias = "stats")]
    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Returns the reason that the game ended, or `None` if it is in progress.
    #[doc(alias = "outcome")]
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// Returns `true` if `action` is legal in this position.
    pub fn is_legal(&self, action: Action) -> bool {
        self.clone().apply(action).is_ok()
    }

    /// Returns the moves that are legal in this position. Empty if the game is over.
    pub fn legal_moves(&self) -> Vec<Action> {
        self.rules().moves().iter().copied().filter(|&action| self.is_legal(action)).collect()
    }

    /// Returns `true` if the game has ended, for any [`Ending`].
    pub fn is_game_over(&self) -> bool {
        self.ending.is_some()
    }

    /// Returns the kind of the piece that filled the cell at `column` and `row`. Returns `None` if
    /// the cell is empty or had no piece letter in the initial board text.
    pub fn kind_at(&self, column: i8, row: i8) -> Option<Kind> {
        self.cell_kinds.get(column, row)
    }

    /// Applies `action`. Returns the [`LockResult`] if the active piece locks. Unlike a
    /// [`Game`](super::Game), a position stores no history, so it is cheap to clone for a search.
    ///
    /// # Errors
    ///
    /// Returns an error if `action` is illegal. The position is then unchanged.
    pub fn apply(&mut self, action: Action) -> Result<Option<LockResult>, ActionError> {
        let rules = self.rules();
        if self.ending.is_some() {
            return Err(ActionError::GameOver);
        }
        let is_gravity_step = action == Action::Gravity && rules.supports_real_time();
        if !is_gravity_step && !rules.moves().contains(&action) {
            return Err(ActionError::Unsupported(rules));
        }
        if action == Action::Hold {
            self.hold_piece()?;
            return Ok(None);
        }
        let move_result = rules.try_move(&self.board, self.piece, action)?;
        if rules.has_bonus_scoring() {
            self.tally.add_drop_points(action, self.piece.y.abs_diff(move_result.piece.y));
        }
        // A hard drop of zero rows preserves `kick_index`, so that the lock can be a T-spin.
        if move_result.piece != self.piece {
            self.piece = move_result.piece;
            self.kick_index = move_result.kick_index;
        }
        self.actions_since_lock += 1;
        let should_lock = rules.should_lock_after(&self.board, self.piece, action);
        Ok(should_lock.then(|| self.lock_piece()))
    }

    /// Applies `moves` in order, like [`Game::play`](super::Game::play).
    ///
    /// # Errors
    ///
    /// Returns an error if `moves` fails to parse, or at the first illegal move.
    pub fn play(&mut self, moves: impl ToMoves) -> Result<(), PlayError> {
        apply_actions(&*moves.to_moves()?, |action| self.apply(action))
    }

    fn hold_piece(&mut self) -> Result<(), ActionError> {
        if self.has_held {
            return Err(ActionError::AlreadyHeld);
        }
        self.has_held = true;
        let next_piece = match self.held_kind.replace(self.piece.kind) {
            Some(kind) => spawn_modern_piece(kind),
            None => self.generate_next_piece(),
        };
        self.spawn_piece(next_piece);
        self.actions_since_lock += 1;
        Ok(())
    }

    fn lock_piece(&mut self) -> LockResult {
        let piece = self.piece.to_canonical();
        let spin = self
            .kick_index
            .and_then(|kick_index| Spin::detect(&self.board, self.piece, kick_index));
        for (x, y) in piece.cells() {
            self.cell_kinds.set(x, y, piece.kind);
        }
        let lock = self.tally.lock_piece(self.setup.rules, &mut self.board, piece, spin);
        self.cell_kinds.remove_rows(lock.cleared_rows);

        self.actions_since_lock = 0;
        self.has_held = false;
        if Board::is_above_visible_rows(piece) {
            self.ending = Some(Ending::LockOut);
        } else if let Some(ending) = self.setup.goal.check_ending(self.tally) {
            self.ending = Some(ending);
        } else {
            let next_piece = self.generate_next_piece();
            self.spawn_piece(next_piece);
        }
        lock
    }

    fn generate_next_piece(&mut self) -> Piece {
        let piece = self.setup.generate_piece(self.generated_count);
        self.generated_count += 1;
        piece
    }

    fn spawn_piece(&mut self, piece: Piece) {
        self.kick_index = None;
        match self.rules().try_spawn(&self.board, piece) {
            Some(spawned) => self.piece = spawned,
            None => {
                self.piece = piece;
                self.ending = Some(Ending::BlockOut);
            }
        }
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Position")
            .field("rules", &self.rules())
            .field("board", &self.board)
            .field("piece", &self.piece())
            .field("held", &self.held_kind)
            .field("tally", &self.tally)
            .field("ending", &self.ending)
            .finish_non_exhaustive()
    }
}

impl AsRef<Position> for Position {
    fn as_ref(&self) -> &Position {
        self
    }
}
