//! The introductory puzzles. Each teaches one technique with one piece.

use crate::game::{Goal, Rules, Setup};

#[derive(Debug)]
pub struct Lesson {
    /// A seed that spawns the required piece in the required column.
    seed: u64,
    row_count: u32,
    board: &'static str,
}

impl Lesson {
    pub fn from_number(number: u64) -> Option<&'static Self> {
        let index = usize::try_from(number.checked_sub(1)?).ok()?;
        LESSONS.get(index)
    }

    pub fn build_setup(&self, number: u64) -> Setup {
        let setup = Setup::new(Rules::BaseCase, self.seed).board(self.board);
        let goal = Goal::Puzzle { number, row_count: self.row_count, piece_count: 1 };
        Setup { goal, ..setup.expect("lesson boards are valid") }
    }
}

static LESSONS: [Lesson; 5] = [
    Lesson {
        seed: 20,
        row_count: 1,
        board: "##.............#####
                ##########...#######
                ###.####.###.####.##
                .#######.#######.###
                ####.#######.#######
                #.#######.######.###
                #####.#######.#####.
                ##.#######.#######.#
                #######.######.#####
                .####.######.#######
                ###.######.#####.###
                ########.####.#####.
                #.####.########.####
                ####.######.######.#",
    },
    Lesson {
        seed: 71,
        row_count: 1,
        board: "############..######
                ###.####.#######.###
                .######.#######.####
                ####.######.#######.
                #.#######.######.###
                #####.#######.######
                ##.#######.#######.#
                #######.######.#####
                .####.######.#######",
    },
    Lesson {
        seed: 30,
        row_count: 2,
        board: "..##......###.......
                #################.##
                #################.##",
    },
    Lesson {
        seed: 99,
        row_count: 1,
        board: "..#######.#####..###
                ########....########",
    },
    Lesson {
        seed: 216,
        row_count: 2,
        board: "......#####.........
                ..######...........#
                .#######..........##
                ########..........##
                #########..#########
                #########..#########",
    },
];
