//! A segment tree over the blocks of `ChunkedRows`. Locates a row by index, and the next occupied
//! block down a column, in logarithmic time.
//!
//! ```text
//!            1            Node `n` aggregates its children, `2n` and `2n + 1`.
//!        2       3
//!      4   5   6   7      The second half of the array is the leaves: blocks 0 to 3, bottom up.
//! ```

use crate::batch::error::Overflow;

const ROOT: usize = 1;

/// The aggregate values of one block, or of all blocks in a subtree.
#[derive(Debug, Clone, Copy, Default)]
pub struct BlockSummary {
    pub row_count: u32,
    /// The columns that contain at least one occupied cell.
    pub column_mask: u16,
}

/// A block index and the stack row index of the block's lowest row.
#[derive(Debug, Clone, Copy, Default)]
pub struct BlockLocation {
    pub block_index: usize,
    pub first_row: usize,
}

#[derive(Debug, Clone, Default)]
pub struct SegmentTree(Vec<BlockSummary>);

impl SegmentTree {
    /// Builds a tree over `blocks`, with capacity for at least one more block.
    pub fn new(blocks: impl ExactSizeIterator<Item = BlockSummary>) -> Result<Self, Overflow> {
        let leaf_count = (blocks.len() + 1).next_power_of_two();
        let mut nodes = Vec::new();
        nodes.try_reserve_exact(2 * leaf_count).map_err(|_| Overflow::Memory)?;
        nodes.resize(leaf_count, BlockSummary::default());
        nodes.extend(blocks);
        nodes.resize(2 * leaf_count, BlockSummary::default());
        let mut tree = Self(nodes);
        for node in (ROOT..leaf_count).rev() {
            tree.sum_children(node);
        }
        Ok(tree)
    }

    /// Returns the maximum number of blocks, which is also the index of the first leaf.
    pub fn capacity(&self) -> usize {
        self.0.len() / 2
    }

    /// Returns the total number of rows in all blocks.
    pub fn row_count(&self) -> usize {
        self.0.get(ROOT).map_or(0, |root| root.row_count as usize)
    }

    pub fn get(&self, block_index: usize) -> BlockSummary {
        self.0[self.capacity() + block_index]
    }

    pub fn set_column_mask(&mut self, block_index: usize, mut column_mask: u16) {
        let mut node = self.capacity() + block_index;
        // If a node is unchanged, its ancestors are unchanged too.
        while node >= ROOT && self.0[node].column_mask != column_mask {
            self.0[node].column_mask = column_mask;
            column_mask |= self.0[get_sibling(node)].column_mask;
            node /= 2;
        }
    }

    /// Adds `row_delta`, which may be negative, to the row count of block `block_index`.
    pub fn adjust_row_count(&mut self, block_index: usize, row_delta: i32) {
        let mut node = self.capacity() + block_index;
        while node >= ROOT {
            self.0[node].row_count = self.0[node].row_count.strict_add_signed(row_delta);
            node /= 2;
        }
    }

    fn sum_children(&mut self, node: usize) {
        let lower = self.0[2 * node];
        let upper = self.0[2 * node + 1];
        self.0[node] = BlockSummary {
            row_count: lower.row_count + upper.row_count,
            column_mask: lower.column_mask | upper.column_mask,
        };
    }

    /// Returns the location of the block that contains `row`, or `None` if `row` is out of range.
    pub fn locate_row(&self, row: usize) -> Option<BlockLocation> {
        if row >= self.row_count() {
            return None;
        }
        Some(self.descend_to_leaf(ROOT, 0, |_, first_row| row >= first_row))
    }

    /// Returns the location of the block that contains `row`, which must be in range. Checks the
    /// block adjacent to `start_location` first, because consecutive pieces often alternate across
    /// a block boundary.
    pub fn locate_row_near(&self, row: usize, start_location: BlockLocation) -> BlockLocation {
        let get_row_count = |block_index| self.get(block_index).row_count as usize;
        let neighbor = if row < start_location.first_row {
            BlockLocation {
                block_index: start_location.block_index - 1,
                first_row: start_location.first_row - get_row_count(start_location.block_index - 1),
            }
        } else {
            BlockLocation {
                block_index: start_location.block_index + 1,
                first_row: start_location.first_row + get_row_count(start_location.block_index),
            }
        };
        if row >= neighbor.first_row
            && row - neighbor.first_row < get_row_count(neighbor.block_index)
        {
            return neighbor;
        }
        self.locate_row(row).expect("`row` is less than `row_count()`")
    }

    /// Returns the highest block below `upper_bound` that has an occupied cell in `column_mask`.
    #[inline(always)]
    pub fn find_highest_occupied_block(
        &self,
        column_mask: u16,
        upper_bound: BlockLocation,
    ) -> Option<BlockLocation> {
        let mut node = self.capacity() + upper_bound.block_index;
        let mut first_row = upper_bound.first_row;
        loop {
            node = find_previous_subtree(node)?;
            first_row -= self.0[node].row_count as usize;
            if self.0[node].column_mask & column_mask != 0 {
                return Some(self.descend_to_leaf(node, first_row, |upper, _| {
                    upper.column_mask & column_mask != 0
                }));
            }
        }
    }

    /// Descends from `node`, whose lowest row is `first_row`, to a leaf. Selects the upper child
    /// when `should_select_upper` returns `true` for that child's summary and lowest row.
    #[inline(always)]
    fn descend_to_leaf(
        &self,
        mut node: usize,
        mut first_row: usize,
        should_select_upper: impl Fn(BlockSummary, usize) -> bool,
    ) -> BlockLocation {
        while node < self.capacity() {
            node *= 2;
            let upper_first_row = first_row + self.0[node].row_count as usize;
            if should_select_upper(self.0[node + 1], upper_first_row) {
                node += 1;
                first_row = upper_first_row;
            }
        }
        BlockLocation { block_index: node - self.capacity(), first_row }
    }
}

/// Returns the sibling of `node`. The sibling of the root is the unused node 0.
fn get_sibling(node: usize) -> usize {
    node ^ 1
}

/// Returns the root of the largest subtree whose blocks end immediately below those of `node`, or
/// `None` if `node` starts at block 0.
#[inline(always)]
fn find_previous_subtree(node: usize) -> Option<usize> {
    // A lower child has an even index and starts at the same block as its parent. Halving the index
    // until it is odd ascends to the nearest upper child, whose sibling is the result.
    let upper_child = node >> node.trailing_zeros();
    if upper_child == ROOT { None } else { Some(upper_child - 1) }
}
