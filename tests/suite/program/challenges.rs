//! Tests of `tetris challenge` and the challenge history in `tetris scores`.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use tetris::challenge;
use tetris::record::Record;

#[cfg(unix)]
use super::support::pty::{CTRL_D, Pty};
use super::support::{TestDirectory, extract_last_frame, run_tetris, run_with_stdin};
use crate::snapshot::assert_snapshot;

/// Returns the text after the last frame of `transcript`.
fn extract_result_text(transcript: &str) -> &str {
    transcript.rsplit_once("-8-9+\n").unwrap().1
}

#[test]
fn piped_solution_wins_and_prints_shareable_result() {
    let solution = run_tetris("challenge 1 --solution", "").expect_success();
    let transcript = run_tetris("challenge 1", &solution).expect_success();
    let hinted_transcript =
        run_tetris("challenge 1", format!(":hint\n{solution}")).expect_success();
    let lost_transcript =
        run_tetris("challenge 1", "20s\n20w\n20a\n20d\n".repeat(200)).expect_success();
    assert_snapshot(
        "challenges/results",
        [&transcript, &hinted_transcript, &lost_transcript]
            .map(|output| extract_result_text(output))
            .join("\n"),
    );
}

#[test]
fn challenge_number_defaults_to_current_date() {
    let format_current_title = || Timestamp::now().strftime("Challenge %Y%m%d\n").to_string();
    let initial_title = format_current_title();
    let transcript = run_tetris("challenge", "").expect_success();
    assert!(
        transcript.contains(&initial_title) || transcript.contains(&format_current_title()),
        "{transcript}"
    );
}

#[test]
fn viewing_solution_flags_attempt_as_assisted_and_preserves_position() {
    let transcript = run_tetris("challenge 1", "s\n:solution").expect_success();
    assert!(transcript.contains("you had help") && transcript.contains("piece 24 of 24"));
    assert_eq!(
        extract_last_frame(&transcript),
        extract_last_frame(&run_tetris("challenge 1", "s").expect_success())
    );
}

/// Returns the record text of a won game of the daily challenge from `challenge_age_days` days ago,
/// with a start date of `record_age_days` days ago.
fn create_won_record_text(challenge_age_days: i64, record_age_days: i64) -> String {
    let subtract_days = |day_count| Timestamp::now() - SignedDuration::from_hours(24 * day_count);
    let day = TimeZone::UTC.to_datetime(subtract_days(challenge_age_days));
    let challenge_number = day.strftime("%Y%m%d").to_string().parse().unwrap();
    let mut game = challenge::setup(challenge_number).start();
    for route in challenge::solution(challenge_number) {
        game.play(route).unwrap();
    }
    Record::new(game, subtract_days(record_age_days)).to_string()
}

#[test]
fn streak_counts_consecutive_challenges_won_on_their_date() {
    let home = TestDirectory::new();
    let read_totals_line =
        || home.run("scores", "").expect_success().lines().next().unwrap().to_owned();
    home.store_game("a", create_won_record_text(1, 1));
    home.store_game("b", create_won_record_text(2, 2) + "help advisor\n");
    home.store_game("late", create_won_record_text(3, 1));
    home.store_game("c", create_won_record_text(4, 4));
    assert_eq!(
        read_totals_line(),
        "Challenges: 4 of 4 made par, 3 at first try with no help. Streak: 2 days."
    );
    home.store_game("today", create_won_record_text(0, 0));
    assert!(read_totals_line().ends_with("Streak: 3 days."));
}

#[cfg(unix)]
#[test]
fn challenge_is_stored_resumed_and_retried() {
    let home = TestDirectory::new();
    let solution = home.run("challenge 1 --solution", "").expect_success();
    let (first_route, remaining_routes) = solution.split_once('\n').unwrap();
    Pty::spawn_tetris(&home, "challenge 1")
        .wait_for_prompt("Par is 30.")
        .enter_line(first_route)
        .send_keys(CTRL_D)
        .assert_clean_exit();
    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    pty.wait_for_text("Resumed at piece")
        .wait_for_text("1 of 60")
        .send_keys(remaining_routes.replace('\n', "\r"))
        .wait_for_text("First try, no help. Daily streak: 0 days.");
    pty.send_keys(CTRL_D).assert_clean_exit();

    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    assert_snapshot("challenges/reopened", pty.wait_for_prompt("First try").screen_text());
    pty.enter_line("").enter_line("s").enter_line(":undo").send_keys(solution.replace('\n', "\r"));
    pty.wait_for_text("Try 2, with undo.").send_keys(CTRL_D).assert_clean_exit();
    assert_snapshot("challenges/scores", home.run("scores", "").expect_success());
    assert!(home.run("review", "").expect_success().contains("of 24 pieces"));
}

#[cfg(unix)]
#[test]
fn loading_earlier_save_preserves_hint_assist_flag() {
    let home = TestDirectory::new();
    let solution = home.run("challenge 1 --solution", "").expect_success();
    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    pty.wait_for_prompt("Par is 30.")
        .enter_line(":save start")
        .enter_line(":go 1")
        .enter_line(":load start");
    pty.send_keys(solution.replace('\n', "\r"))
        .wait_for_text("First try, with hints and undo.")
        .send_keys(CTRL_D)
        .assert_clean_exit();
    assert!(home.run("scores", "").expect_success().contains("0 at first try with no help"));
}

#[cfg(unix)]
#[test]
fn corrupt_attempt_is_reported_before_new_attempt_starts() {
    let home = TestDirectory::new();
    home.store_game("damaged", challenge::setup(1).start().to_string() + "oops here\n");
    Pty::spawn_tetris(&home, "challenge 1")
        .wait_for_prompt("Par is 30.")
        .wait_for_output("`oops here`")
        .send_keys(CTRL_D)
        .assert_clean_exit();
}

#[cfg(unix)]
#[test]
fn undo_after_game_over_starts_new_attempt() {
    let home = TestDirectory::new();
    let solution = home.run("challenge 1 --solution", "").expect_success().replace('\n', "\r");
    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    pty.wait_for_prompt("Par is 30.")
        .send_keys(&solution)
        .wait_for_text("First try, no help.")
        .enter_line(":undo 24 pieces");
    pty.send_keys(&solution)
        .wait_for_text("Try 2, with undo.")
        .send_keys(CTRL_D)
        .assert_clean_exit();
    assert!(home.run("scores", "").expect_success().contains("First try, no help"));
}

/// Returns the keys that win challenge 1.
#[cfg(unix)]
fn read_solution_keys(home: &TestDirectory) -> String {
    home.run("challenge 1 --solution", "").expect_success().replace('\n', "\r")
}

#[cfg(unix)]
#[test]
fn every_attempt_keeps_its_own_number() {
    let home = TestDirectory::new();
    let solution = read_solution_keys(&home);
    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    pty.wait_for_prompt("Par is 30.").send_keys(&solution).wait_for_prompt("First try, no help.");
    pty.enter_line(":undo").enter_line(":redo").wait_for_prompt("Try 2, with undo.");
    pty.enter_line("").send_keys(&solution).wait_for_prompt("Try 3, no help.");
    let games = std::fs::read_dir(home.path(TestDirectory::GAMES_DIRECTORY)).unwrap();
    let first_path = games.map(|entry| entry.unwrap().path().with_extension("")).min().unwrap();
    pty.enter_line(&format!(":load {}", first_path.file_name().unwrap().display()));
    pty.wait_for_prompt("First try, no help.").send_keys(CTRL_D).assert_clean_exit();
}

#[cfg(unix)]
#[test]
fn loading_earlier_position_counts_as_undo() {
    let home = TestDirectory::new();
    let solution = read_solution_keys(&home);
    for (misplay, result) in [("", "First try, no help."), ("w\r", "First try, with undo.")] {
        let home = TestDirectory::new();
        let mut pty = Pty::spawn_tetris(&home, "challenge 1");
        pty.wait_for_prompt("Par is 30.")
            .send_keys(format!(":save k\r{misplay}:load k\r{solution}"));
        pty.wait_for_prompt(result).send_keys(CTRL_D).assert_clean_exit();
    }
}

#[test]
fn better_later_attempt_keeps_first_attempt_par() {
    let home = TestDirectory::new();
    let mut advised_game = challenge::setup(1).start();
    while let Some(spot) = tetris::advisor::best(advised_game.position()) {
        advised_game.play(spot.route).unwrap();
    }
    let mut best_game = challenge::setup(1).start();
    challenge::solution(1).into_iter().for_each(|route| best_game.play(route).unwrap());
    assert!(advised_game.position().tally().pieces > best_game.position().tally().pieces);
    home.store_game("first", advised_game.to_string());
    home.store_game("second", Record::new(best_game, Timestamp::now()).to_string());

    let table = home.run("scores", "").expect_success();
    assert!(table.contains("1 at first try with no help") && table.contains("Try 2"), "{table}");
}

#[test]
fn streak_of_legacy_games_is_the_same_in_every_time_zone() {
    let home = TestDirectory::new();
    let today = TimeZone::UTC.to_datetime(Timestamp::now()).date();
    for age in 0..3 {
        let day = today - jiff::Span::new().days(age);
        let mut game =
            challenge::setup(day.strftime("%Y%m%d").to_string().parse().unwrap()).start();
        let number = game.position().setup().goal().challenge_number().unwrap();
        challenge::solution(number).into_iter().for_each(|route| game.play(route).unwrap());
        // 20:00 in New York is the next day in London.
        let date = jiff::tz::offset(-5).to_timestamp(day.at(20, 0, 0, 0)).unwrap();
        home.store_game(&age.to_string(), Record::new(game, date).to_string());
    }
    for time_zone in ["EST5", "GMT0", "JST-9", "HST10"] {
        let output = run_with_stdin(home.build_command("scores").env("TZ", time_zone), b"");
        assert!(output.expect_success().contains("Streak: 3 days."), "{time_zone}");
    }
}

#[cfg(unix)]
#[test]
fn share_prints_result_and_sends_it_with_osc_52() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    pty.wait_for_prompt("Par is 30.").enter_line(":share").wait_for_prompt("that has ended");
    pty.send_keys(read_solution_keys(&home)).wait_for_prompt("First try");
    assert!(
        pty.screen_text().lines().next().unwrap().ends_with("Challenge 1"),
        "the top row is visible"
    );
    pty.enter_line(":share").wait_for_output("tetris Challenge 1: 6 rows in 24 pieces, -6 (par 30");
    assert!(pty.has_written("\n🟨🟨🟨🟩🟩🟩\r\nFirst try, no help."));
    // The base64 encoding of `tetris Challenge`.
    assert!(pty.has_written("\x1b]52;c;dGV0cmlzIENoYWxsZW5n"));
}

#[cfg(unix)]
#[test]
fn result_below_best_known_is_reported() {
    let home = TestDirectory::new();
    let mut game = challenge::setup(1).start();
    challenge::solution(1).into_iter().for_each(|route| game.play(route).unwrap());
    home.store_game("game", game.to_string().replace("best 24", "best 25"));
    Pty::spawn_tetris(&home, "challenge 1").wait_for_text("-6 (par 30; beats the best known 25)");
}

#[cfg(unix)]
#[test]
fn passing_par_is_announced_once_and_the_challenge_can_be_restarted() {
    let home = TestDirectory::new();
    let mut game = crate::library::review::play_challenge_greedily(1);
    game.undo(game.count_actions_since_piece(30).unwrap());
    home.store_game("game", game.to_string());
    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    pty.wait_for_prompt("Resumed at piece")
        .type_keys("\t")
        .enter_line("")
        .wait_for_prompt("Par has passed");
    assert!(!pty.type_keys("\t").enter_line("").screen_text().contains("Par has passed"));
    pty.enter_line(":challenge 1")
        .send_keys(read_solution_keys(&home))
        .wait_for_prompt("Try 2, no help");
}

#[cfg(unix)]
#[test]
fn typing_assist_command_warns_that_result_will_be_assisted() {
    let home = TestDirectory::new();
    for line in [":undo", ":undo 2 pieces", ":hint"] {
        let mut pty = Pty::spawn_tetris(&home, "challenge 1");
        pty.wait_for_prompt("Par is 30.").type_keys(line).wait_for_text("-> will mark the result");
    }
}

#[cfg(unix)]
#[test]
fn enter_on_yesterdays_result_opens_todays_challenge() {
    let home = TestDirectory::new();
    home.store_game("yesterday", create_won_record_text(1, 1));
    let mut pty = Pty::spawn_tetris(&home, "play --resume yesterday");
    pty.wait_for_text("play today's challenge").enter_line("").wait_for_prompt("Par is");
    pty.wait_for_text(&Timestamp::now().strftime("Challenge %Y%m%d").to_string());
}

#[cfg(unix)]
#[test]
fn solution_opens_in_replay_viewer_and_returns_to_the_game() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_tetris(&home, "challenge 1");
    pty.wait_for_prompt("Par is 30.").enter_line("s").enter_line("I0,I4");
    pty.send_keys(":solution\r")
        .wait_for_text("back to your game")
        .send_keys("rnnn")
        .wait_for_text("3 of 60");
    pty.wait_for_text("paused").send_keys("q").wait_for_prompt("Resumed at piece");
    pty.enter_line(":undo").wait_for_prompt("Undid 1 move of the game.");
}
