//! Tests of `tetris auto`.

use super::support::run_tetris;
#[cfg(unix)]
use super::support::{TestDirectory, pty};

#[test]
fn auto_reaches_piece_limit_and_is_deterministic_under_every_rule_set() {
    for (rules, board_width) in [("basecase", 20), ("relaxed", 20), ("modern", 10)] {
        let run_auto =
            |args| run_tetris(&format!("auto --rules {rules} --max-pieces 150 {args}"), "").stdout;
        let three_game_output = run_auto("--games 3 --seed 5");
        let one_game_output = run_auto("--seed 7");
        assert_eq!(three_game_output.lines().next(), Some("seed\tpieces\tlines\tscore"));
        assert_eq!(three_game_output.lines().last(), one_game_output.lines().last());
        for (seed, line) in (5..).zip(three_game_output.lines().skip(1)) {
            let fields: Vec<u32> = line.split('\t').map(|field| field.parse().unwrap()).collect();
            assert_eq!(fields[..2], [seed, 150], "{rules}");
            assert!(fields[2] + 7 > 150 * 4 / board_width, "{rules}: {line}");
        }
    }
}

#[cfg(unix)]
#[test]
fn auto_shows_progress_and_ctrl_c_prints_partial_results() {
    let mut pty = pty::Pty::spawn_tetris(&TestDirectory::new(), "auto --seed 77 --games 1000");
    pty.wait_for_screen(|screen| screen.contains("0 of 1000 games") && screen.contains(" rows"));
    let screen = pty.send_keys(pty::CTRL_C).assert_exit_code(130).screen_text();
    assert!(screen.contains("77      ") && screen.contains("no game lost"), "{screen}");
}

#[cfg(unix)]
#[test]
fn auto_exits_when_stdout_is_closed() {
    use std::io::{BufRead, BufReader};

    let home = TestDirectory::new();
    let mut child =
        home.build_command("auto --max-pieces 4000000000 --rules relaxed").spawn().unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}
