//! Explains why an arrow key skipped a placement that would have been a clean fit.

use std::sync::atomic::Ordering;

use tetris::Piece;
use tetris::frontend::UnreachableReason;
use tetris::text::format_range;

use crate::repl::editor_context::BoardContext;

/// Returns the note for the lowest fully supported straight drop that `is_skipped` accepts, if
/// there is one. `selected` is the placement that the key selected instead.
pub fn explain_skipped_placement(
    board: &BoardContext,
    selected: Piece,
    is_skipped: impl Fn(Piece) -> bool,
) -> Option<String> {
    let has_explained_parity = board.has_explained_parity.load(Ordering::Relaxed);
    let mut candidates = board.position.find_unreachable_placements();
    candidates.retain(|&(placement, reason)| {
        let is_repeated = reason == UnreachableReason::Parity && has_explained_parity;
        is_skipped(placement)
            && board.position.board().is_fully_supported(placement)
            && !is_confusable(placement, selected)
            && !is_repeated
    });
    let (placement, reason) =
        candidates.into_iter().min_by_key(|(placement, _)| placement.bottom())?;
    let explanation = match reason {
        UnreachableReason::Parity => {
            board.has_explained_parity.store(true, Ordering::Relaxed);
            return Some(format!("{} lands on every other column here", placement.kind()));
        }
        UnreachableReason::CanShift => "it would slide on",
        UnreachableReason::CanRotate => "it would topple",
        _ => "too far, or no way in",
    };
    let rotation_suffix = if placement.rotation() == selected.rotation() { "" } else { " turned" };
    Some(format!("{}{rotation_suffix}: {explanation}", format_range(placement.columns())))
}

/// Returns `true` if the column range of `a` contains that of `b`, or the reverse. A note that
/// identifies either placement by its columns would then be ambiguous.
fn is_confusable(a: Piece, b: Piece) -> bool {
    let includes_columns =
        |outer: Piece, inner: Piece| inner.columns().all(|x| outer.columns().contains(&x));
    includes_columns(a, b) || includes_columns(b, a)
}
