//! Finds every reachable placement and its shortest route in move notation.
//!
//! The search is breadth-first. A run of identical moves, such as `7a`, is one edge, because it is
//! typed as one token.

use std::iter;

use crate::board::{Board, MAX_WIDTH, TOTAL_ROWS};
use crate::game::{Action, Moves, Rules, Spin};
use crate::piece::{MAX_OVERHANG, Piece, Rotation};

/// An intermediate or final position of the piece, and the run that reached it.
#[derive(Debug, Clone, Copy)]
struct PathNode {
    piece: Piece,
    /// The index in `nodes` of the node where the run started.
    parent_index: u16,
    action: Action,
    /// The number of repetitions of `action`. Among stored nodes, only the root has 0.
    run_length: u8,
    /// The spin that results if the piece locks at this node.
    spin: Option<Spin>,
}

#[derive(Debug)]
pub(crate) struct Pathfinder {
    /// The nodes in discovery order, so the vector is also the search queue.
    nodes: Vec<PathNode>,
    /// The nodes where the piece locks. Their pieces are canonical, so each placement occurs once.
    terminal_nodes: Vec<PathNode>,
}

impl Pathfinder {
    pub fn new(rules: Rules, board: &Board, start: Piece) -> Self {
        let root = PathNode {
            piece: start,
            parent_index: 0,
            action: Action::SoftDrop,
            run_length: 0,
            spin: None,
        };
        let mut pathfinder = Self { nodes: vec![root], terminal_nodes: Vec::new() };
        let mut visited = VisitedSet::new();
        // Reverse the actions, so that a hard drop (`x`) takes precedence over a run of soft drops
        // (`f`).
        let actions = rules.moves().iter().rev().filter(|&&action| action != Action::Hold);
        let mut parent_index = 0;
        while let Some(&PathNode { piece, .. }) = pathfinder.nodes.get(usize::from(parent_index)) {
            for &action in actions.clone() {
                pathfinder.expand_run(
                    rules,
                    board,
                    PathNode { piece, parent_index, action, run_length: 0, spin: None },
                    &mut visited,
                );
            }
            parent_index += 1;
        }
        pathfinder
    }

    /// Repeats `node.action` until the piece locks, collides, or reaches a position already
    /// expanded with that action.
    fn expand_run(
        &mut self,
        rules: Rules,
        board: &Board,
        mut node: PathNode,
        visited: &mut VisitedSet,
    ) {
        while visited.insert(node.piece, VisitKind::Expanded(node.action)) {
            let Ok(move_result) = rules.try_move(board, node.piece, node.action) else { return };
            node.piece = move_result.piece;
            node.run_length += 1;
            if rules.should_lock_after(board, node.piece, node.action) {
                return self
                    .add_terminal_node(PathNode { piece: node.piece.to_canonical(), ..node });
            }
            if let Some(kick_index) = move_result.kick_index {
                self.add_spin_placement(board, node, kick_index);
            }
            if visited.insert(node.piece, VisitKind::Queued) {
                self.nodes.push(node);
            }
        }
    }

    /// Adds a terminal hard drop after `rotated_node` if the rotation is a T-spin and the piece
    /// cannot move down.
    fn add_spin_placement(&mut self, board: &Board, rotated_node: PathNode, kick_index: u8) {
        let spin = Spin::detect(board, rotated_node.piece, kick_index);
        if spin.is_some() && !board.can_place(rotated_node.piece.shift_down()) {
            let parent_index = self.nodes.len() as u16;
            self.nodes.push(rotated_node);
            self.add_terminal_node(PathNode {
                parent_index,
                action: Action::HardDrop,
                run_length: 1,
                spin,
                ..rotated_node
            });
        }
    }

    /// Adds `terminal_node`. An existing route to its placement is replaced only by a better spin.
    fn add_terminal_node(&mut self, terminal_node: PathNode) {
        match self.terminal_nodes.iter_mut().find(|existing| existing.piece == terminal_node.piece)
        {
            Some(existing) if existing.spin < terminal_node.spin => *existing = terminal_node,
            Some(_) => {}
            None => self.terminal_nodes.push(terminal_node),
        }
    }

    /// Records that the piece reached its start by a rotation with the kick at `kick_index`, so
    /// that an immediate hard drop can be a T-spin.
    pub fn with_initial_kick(mut self, board: &Board, kick_index: u8) -> Self {
        let start = self.nodes[0];
        let spin = Spin::detect(board, start.piece, kick_index);
        let is_replaceable = |terminal_node: &&mut PathNode| {
            terminal_node.piece == start.piece && terminal_node.spin <= spin
        };
        if let Some(terminal_node) = self.terminal_nodes.iter_mut().find(is_replaceable) {
            *terminal_node = PathNode { action: Action::HardDrop, run_length: 1, spin, ..start };
        }
        self
    }

    pub fn placements(&self) -> impl Iterator<Item = Piece> {
        self.terminal_nodes.iter().map(|terminal_node| terminal_node.piece)
    }

    /// Returns the route to `placement`. Panics if it is not in [`placements`](Self::placements).
    pub fn find_path(&self, placement: Piece) -> Moves {
        let mut node = self
            .terminal_nodes
            .iter()
            .find(|terminal_node| terminal_node.piece == placement)
            .expect("the placement is reachable");
        let mut reversed_actions = Vec::new();
        while node.run_length > 0 {
            reversed_actions.extend(iter::repeat_n(node.action, node.run_length.into()));
            node = &self.nodes[usize::from(node.parent_index)];
        }
        reversed_actions.into_iter().rev().collect()
    }
}

/// An operation that the search performs at most once per piece position.
#[derive(Clone, Copy)]
enum VisitKind {
    Expanded(Action),
    Queued,
}

/// A bit set with one bit per [`VisitKind`] for each row, rotation and column of the bounding box.
struct VisitedSet([[[u16; Self::COLUMN_COUNT]; Rotation::ALL.len()]; Self::ROW_COUNT]);

impl VisitedSet {
    const COLUMN_COUNT: usize = MAX_WIDTH + MAX_OVERHANG as usize;
    const ROW_COUNT: usize = TOTAL_ROWS + MAX_OVERHANG as usize;

    fn new() -> Self {
        Self([[[0; Self::COLUMN_COUNT]; Rotation::ALL.len()]; Self::ROW_COUNT])
    }

    /// Records `visit` for `piece`. Returns `true` if it was not already recorded.
    fn insert(&mut self, piece: Piece, visit: VisitKind) -> bool {
        let bit = match visit {
            VisitKind::Expanded(action) => 1 << action as usize,
            VisitKind::Queued => 1 << Action::ALL.len(),
        };
        let row = (piece.y + MAX_OVERHANG) as usize;
        let column = (piece.x + MAX_OVERHANG) as usize;
        let visits = &mut self.0[row][piece.rotation as usize][column];
        let is_new = *visits & bit == 0;
        *visits |= bit;
        is_new
    }
}
