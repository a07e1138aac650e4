//! Parsing and formatting of move notation: `aadw`, `3a 2s`, `8(ad)`.

use std::borrow::Cow;
use std::str::FromStr;
use std::{fmt, iter, slice, vec};

use super::{Action, ActionError};
use crate::text::QuotedText;

/// The maximum number of moves that one line may expand to. A piece needs fewer than 100.
const MAX_MOVES: usize = 10_000;

/// A list of moves. `FromStr` and `Display` use the move notation of the prompt.
///
/// ```
/// let moves: tetris::Moves = "AAa 2(wd)".parse()?;
/// assert_eq!(moves.to_string(), "3a w d w d");
/// assert_eq!(moves, "3a wdwd".parse()?);
/// # Ok::<(), tetris::MovesError>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Moves(Vec<Action>);

/// An error from parsing [`Moves`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the error message documents each variant")]
#[doc(alias = "ParseMovesError")]
pub enum MovesError {
    #[error("{} is not a move", QuotedText(&.0.to_string()))]
    InvalidLetter(char),
    #[error("a count must directly precede its move, as in `3a`")]
    DanglingCount,
    #[error("a count must be at least 1")]
    ZeroCount,
    #[error("the brackets do not match: a group looks like `8(ad)`")]
    UnbalancedBrackets,
    #[error("a line may expand to at most {MAX_MOVES} moves")]
    TooManyMoves,
}

impl Moves {
    /// Returns an iterator over the moves, with repeat counts and groups expanded.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Action> + Clone {
        self.0.iter().copied()
    }

    /// Returns the number of moves.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Returns `true` if the list contains no moves.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the byte offset in `text` of the letter that produces the move at `index`, or `None`
    /// if `text` fails to parse or `index` is out of range.
    pub fn find_move_offset(text: &str, index: usize) -> Option<usize> {
        let tokens = parse_move_tokens(text.char_indices()).ok()?;
        tokens.get(index).map(|token| token.offset)
    }

    /// Returns the byte offset in `text` at which parsing fails, or `None` if `text` is valid.
    pub fn find_error_offset(text: &str) -> Option<usize> {
        let mut offset = 0;
        parse_move_tokens(text.char_indices().inspect(|&(index, _)| offset = index)).err()?;
        Some(offset)
    }
}

impl FromStr for Moves {
    type Err = MovesError;

    fn from_str(text: &str) -> Result<Self, MovesError> {
        Ok(parse_move_tokens(text.char_indices())?.iter().map(|token| token.action).collect())
    }
}

impl FromIterator<Action> for Moves {
    fn from_iter<I: IntoIterator<Item = Action>>(actions: I) -> Self {
        Self(actions.into_iter().collect())
    }
}

impl IntoIterator for Moves {
    type Item = Action;
    type IntoIter = vec::IntoIter<Action>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Moves {
    type Item = Action;
    type IntoIter = iter::Copied<slice::Iter<'a, Action>>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter().copied()
    }
}

/// A conversion to [`Moves`], implemented for `Moves` itself and for strings in move notation.
pub trait ToMoves {
    /// Converts `self` to [`Moves`], parsing it if it is a string.
    ///
    /// # Errors
    ///
    /// Returns an error if `self` is a string that is not valid move notation.
    fn to_moves(&self) -> Result<Cow<'_, Moves>, MovesError>;
}

impl<T: AsRef<str>> ToMoves for T {
    fn to_moves(&self) -> Result<Cow<'_, Moves>, MovesError> {
        self.as_ref().parse().map(Cow::Owned)
    }
}

impl ToMoves for Moves {
    fn to_moves(&self) -> Result<Cow<'_, Moves>, MovesError> {
        Ok(Cow::Borrowed(self))
    }
}

impl ToMoves for &Moves {
    fn to_moves(&self) -> Result<Cow<'_, Moves>, MovesError> {
        Ok(Cow::Borrowed(self))
    }
}

/// An error returned by [`Game::play`](super::Game::play).
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// The string failed to parse. No move was applied.
    #[error(transparent)]
    Syntax(#[from] MovesError),
    /// A move was illegal. The preceding moves were applied.
    #[error("move {number} (`{action}`) {cause}")]
    IllegalMove {
        /// The 1-based index of the illegal move.
        number: usize,
        /// The illegal action.
        action: Action,
        /// The reason that `action` is illegal.
        cause: ActionError,
    },
}

/// Calls `apply` on each of `actions`, stopping at the first error.
pub(crate) fn apply_actions<T>(
    actions: impl IntoIterator<Item = Action>,
    mut apply: impl FnMut(Action) -> Result<T, ActionError>,
) -> Result<(), PlayError> {
    for (number, action) in (1..).zip(actions) {
        apply(action).map_err(|cause| PlayError::IllegalMove { number, action, cause })?;
    }
    Ok(())
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, run) in self.0.chunk_by(Action::eq).enumerate() {
            if index > 0 {
                f.write_str(" ")?;
            }
            if run.len() > 1 {
                write!(f, "{}", run.len())?;
            }
            write!(f, "{}", run[0])?;
        }
        Ok(())
    }
}

/// A parsed action and the byte offset of its letter in the input.
#[derive(Clone, Copy)]
struct MoveToken {
    action: Action,
    offset: usize,
}

/// The moves from `start_index` onward, to be repeated `repeat_count` times.
struct RepeatGroup {
    start_index: usize,
    repeat_count: usize,
}

fn parse_move_tokens(
    characters: impl Iterator<Item = (usize, char)>,
) -> Result<Vec<MoveToken>, MovesError> {
    let mut moves = Vec::new();
    let mut open_groups = Vec::new();
    let mut pending_count: Option<usize> = None;
    for (offset, c) in characters {
        if let Some(digit) = c.to_digit(10) {
            let tens = pending_count.unwrap_or(0).saturating_mul(10);
            pending_count = Some(tens.saturating_add(digit as usize));
            continue;
        }
        let repeat_count = pending_count.take();
        if repeat_count.is_some() && (c == ')' || c.is_whitespace()) {
            return Err(MovesError::DanglingCount);
        }
        if repeat_count == Some(0) {
            return Err(MovesError::ZeroCount);
        }
        let group =
            RepeatGroup { start_index: moves.len(), repeat_count: repeat_count.unwrap_or(1) };
        if c == '(' {
            open_groups.push(group);
        } else if c == ')' {
            let closed_group = open_groups.pop().filter(|group| group.start_index < moves.len());
            expand_group(&mut moves, closed_group.ok_or(MovesError::UnbalancedBrackets)?)?;
        } else if !c.is_whitespace() {
            let action = Action::from_letter(c).ok_or(MovesError::InvalidLetter(c))?;
            moves.push(MoveToken { action, offset });
            expand_group(&mut moves, group)?;
        }
    }
    if pending_count.is_some() {
        return Err(MovesError::DanglingCount);
    }
    if !open_groups.is_empty() {
        return Err(MovesError::UnbalancedBrackets);
    }
    Ok(moves)
}

fn expand_group(
    moves: &mut Vec<MoveToken>,
    RepeatGroup { start_index, repeat_count }: RepeatGroup,
) -> Result<(), MovesError> {
    let group_range = start_index..moves.len();
    if group_range.len().saturating_mul(repeat_count) > MAX_MOVES - start_index {
        return Err(MovesError::TooManyMoves);
    }
    for _ in 1..repeat_count {
        moves.extend_from_within(group_range.clone());
    }
    Ok(())
}
