//! Text descriptions of positions, pieces and lock results.

use crate::game::{LockResult, Position, Spin};
use crate::piece::{Kind, Piece, Rotation};
use crate::text::{format_columns, format_count, join_items};

/// Describes the active piece, legal actions, queue and held piece of `position`. Returns `None` if
/// the game is over.
pub fn describe(position: &Position) -> Option<String> {
    let piece = position.active_piece()?;
    let drop_position = position.board().find_drop_position(piece);
    let surface = if drop_position.bottom() == 0 { "the floor" } else { "the stack" };
    let distance = match piece.bottom().abs_diff(drop_position.bottom()) {
        0 => format!("on {surface}"),
        row_count => format!("{} above {surface}", format_count(row_count, "row")),
    };
    let legal_actions = position.legal_moves();
    let mut text =
        format!("{}, {distance}. Valid: {}.", piece.describe(), join_items(legal_actions, " "));
    let previews = join_items(position.previews(), " ");
    if !previews.is_empty() {
        text += &format!(" Next: {previews}.");
    }
    // The queue description is long, so omit it once the active piece has moved.
    if position.actions_since_lock == 0 {
        for piece in position.queued_pieces() {
            text += &format!(" Then {}.", piece.describe());
        }
    }
    if let Some(kind) = position.held_kind() {
        text += &format!(" Held: {kind}.");
    }
    Some(text)
}

impl Piece {
    /// Describes the orientation and columns: `L upright, foot at the bottom right, columns 4-5`.
    pub fn describe(self) -> String {
        let shape = self.shape();
        let orientation = if shape.width > shape.height { "flat" } else { "upright" };
        let rotation_index = self.rotation() as usize;
        // Both arrays are in clockwise order, like `Rotation::ALL`.
        let corners = ["top left", "top right", "bottom right", "bottom left"];
        let directions = ["up", "right", "down", "left"];
        let shape_description = match self.kind() {
            Kind::O => "square".into(),
            Kind::I | Kind::S | Kind::Z => orientation.into(),
            Kind::T => format!("pointing {}", directions[rotation_index]),
            Kind::J => format!("{orientation}, foot at the {}", corners[rotation_index]),
            Kind::L => format!(
                "{orientation}, foot at the {}",
                corners[(rotation_index + 1) % Rotation::ALL.len()]
            ),
        };
        format!("{} {shape_description}, {}", self.kind(), format_columns(self.columns()))
    }
}

impl LockResult {
    /// Describes the lock: `locks at columns 4-6, clears 1 row`.
    pub fn describe(&self) -> String {
        let column_range = format_columns(self.piece.columns());
        let bonuses = self.bonus_names();
        let mut text = if self.mid_air {
            format!("locks in mid-air at {column_range}")
        } else if bonuses.is_empty() {
            format!("locks at {column_range}")
        } else {
            format!("locks ({})", bonuses.join(", "))
        };
        if self.cleared_row_count() > 0 {
            text += &format!(", clears {}", format_count(self.cleared_row_count(), "row"));
        }
        text
    }

    /// Returns the names of the bonuses under the modern rules, such as `T-spin` and `combo 2`.
    pub fn bonus_names(&self) -> Vec<String> {
        let mut bonuses = Vec::new();
        match self.spin {
            Some(Spin::Mini) => bonuses.push("mini T-spin".into()),
            Some(Spin::Full) => bonuses.push("T-spin".into()),
            None => {}
        }
        if self.back_to_back {
            bonuses.push("back-to-back".into());
        }
        if self.all_clear {
            bonuses.push("all clear".into());
        }
        if self.combo > 0 {
            bonuses.push(format!("combo {}", self.combo));
        }
        bonuses
    }
}
