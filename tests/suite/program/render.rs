//! Tests of `tetris render` and `--format json`.

use serde_json::{Value, json};
use tetris::{Game, Rules, view};

use super::store::VERSION_1_GAME;
use super::support::{PipedProcess, TestDirectory, run_tetris};
use crate::snapshot::assert_snapshot;

fn run_render(args: &str) -> String {
    run_tetris(&format!("render {args}"), "").expect_success()
}

#[test]
fn render_prints_exactly_what_the_view_functions_return() {
    let mut game = Game::new(Rules::Modern, 1);
    let steps = view::steps(game.position(), &"3a w x".parse().unwrap());
    game.play("3a w x").unwrap();
    for (name, expected) in
        [("board", view::board(&game)), ("frame", view::frame(&game)), ("steps", steps)]
    {
        let args = format!("--rules modern --view {name} 3a w x");
        assert_eq!(run_render(&args), expected.to_string());
        assert_eq!(run_render(&format!("--crop {args}")), expected.cropped().to_string());
    }
    assert_eq!(run_render(""), view::board(Game::new(Rules::BaseCase, 1)).to_string());
    assert_eq!(run_render("I0,I4,Q8"), view::grid(&"I0,I4,Q8".parse().unwrap()).to_string());
    assert_eq!(
        run_render("S0 --view steps"),
        view::trace(&"S0".parse().unwrap()).unwrap().to_string()
    );
}

#[test]
fn render_reads_a_saved_game_and_creates_no_file() {
    let home = TestDirectory::new();
    let board = home.write("game", VERSION_1_GAME).run("render --game game", "").expect_success();
    assert_eq!(board, view::board(VERSION_1_GAME.parse::<Game>().unwrap()).to_string());
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 1);
}

#[test]
fn render_reports_invalid_input_with_its_location_and_prints_nothing() {
    let errors = ["19a", "3a k", "s2", "a x", "I0,I7", "--game none"].map(|args| {
        let output = run_tetris(&format!("render {args}"), "");
        assert_eq!(output.stdout, "");
        output.expect_failure().split(" (os error").next().unwrap().to_owned()
    });
    assert_snapshot("render/errors", errors[..5].concat());
    assert!(errors[5].starts_with("error: cannot read none: "));
    for args in ["render Q0 --seed 2", "render --format json --crop"] {
        assert_eq!(run_tetris(args, "").code, Some(2));
    }
}

#[test]
fn cropped_steps_match_snapshot() {
    assert_snapshot("render/cropped", run_render("--crop --view steps a w"));
}

#[test]
fn render_json_matches_the_documented_objects() {
    assert_eq!(run_render("--format json I0,I4,Q8"), "{\"height\":1,\"board\":[\"........##\"]}\n");
    let state: Value = serde_json::from_str(&run_render("--format json --seed 42")).unwrap();
    assert_eq!(
        state["piece"],
        json!({"kind": "L", "cells": [[15, 19], [15, 18], [15, 17], [16, 17]]})
    );
    assert_eq!(
        [&state["rules"], &state["seed"], &state["legal_moves"]],
        ["basecase", "42", "adws"]
    );
    assert_snapshot(
        "render/modern_state",
        run_render("--format json --rules modern --pieces IOO x c"),
    );
}

#[test]
fn json_play_prints_exactly_one_object_per_line() {
    let lines = [
        "a",
        "",
        "# note",
        "oops",
        "99a",
        ":help",
        ":auto 3",
        "I0,I4",
        ":batch",
        ":play",
        ":load none",
    ];
    let script = format!("{}\n{}:new\n:quit\na\n", lines.join("\n"), "x\n".repeat(100));
    let output = run_tetris("play --rules relaxed --seed 1 --format json", script);
    let states: Vec<Value> =
        output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((output.code, states.len()), (Some(1), 1 + lines.len() + 102));

    let failed_lines =
        lines.iter().zip(&states[1..]).filter(|(_, state)| !state["error"].is_null());
    assert_eq!(Vec::from_iter(failed_lines.map(|(&line, _)| line)), ["oops", "99a", ":load none"]);
    assert_eq!(states[8]["height"], 1);
    let [after_game_over, new_game, _] = states.last_chunk().unwrap();
    assert!(after_game_over["ending"] == "block_out" && after_game_over["error"].is_string());
    assert!(new_game["ending"].is_null());
}

#[test]
fn json_routes_lead_to_their_cells_through_pipes() {
    let home = TestDirectory::new();
    let mut process = PipedProcess::spawn(&home, "play --seed 5 --format json");
    let mut state: Value = serde_json::from_str(&process.read_until("\n")).unwrap();
    for piece_count in 1..=4 {
        let placement = state["placements"][piece_count].clone();
        let route = placement["route"].as_str().unwrap();
        state =
            serde_json::from_str(&process.send(&format!("{route}\n")).read_until("\n")).unwrap();
        assert!(state["pieces"] == piece_count && state["error"].is_null());
        for [x, y] in serde_json::from_value::<[[usize; 2]; 4]>(placement["cells"].clone()).unwrap()
        {
            assert_eq!(&state["board"][19 - y].as_str().unwrap()[x..=x], "#");
        }
    }
}
