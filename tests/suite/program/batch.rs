//! Tests of the batch evaluator's command-line interface.

use super::support::{PipedProcess, TestDirectory, run_tetris};
use crate::snapshot::assert_snapshot;

#[test]
fn stdin_and_files_produce_only_one_height_per_line() {
    assert_eq!(run_tetris("", "I0,I4,Q8\nT1,Z3,I4").expect_success(), "1\n4\n");
    assert_eq!(run_tetris("", "").expect_success(), "");
    let home = TestDirectory::new();
    home.write("a", "Q0").write("b", "J0\n");
    assert_eq!(home.run("a - b", "I0").expect_success(), "2\n1\n3\n");
    assert_eq!(home.run("batch --jobs 1 b a", "").expect_success(), "3\n2\n");
}

#[test]
fn invalid_input_reports_error_and_prints_no_height() {
    let oversized_line = format!("Q0,{}", "x".repeat(5 << 20));
    let lines = [
        "X0",
        "I7",
        "T60",
        "Q",
        "Q-1",
        "Q01",
        "I0I4",
        "Q0, #N/A",
        "#REF!",
        "## heading",
        "Sequence,Height",
        "\x1b[2J",
        "俄罗斯方块俄罗斯方块俄罗斯方块俄罗斯方块俄罗斯方块俄罗斯方块",
        "3a",
        ":quit",
        &oversized_line,
    ];
    let inputs = lines.iter().map(|line| line.as_bytes()).chain([&b"\x7fELF\x02\0\0\xff"[..]]);
    let errors = inputs.map(|line| {
        let output = run_tetris("", [b"Q0\n", line, b"\nQ0\n"].concat());
        assert_eq!((output.code, output.stdout.as_str()), (Some(1), "2\n"));
        output.stderr
    });
    assert_snapshot("batch/errors", errors.collect::<String>());
}

#[cfg(unix)]
#[test]
fn unreadable_file_error_includes_path() {
    let errors = ["missing.txt", ".", "paly", "I0,I4,Q8", "\x1b[1m"].map(|file| {
        let output = run_tetris(file, "");
        assert_eq!((output.code, output.stdout.as_str()), (Some(1), ""));
        output.stderr
    });
    assert_snapshot("batch/unreadable", errors.concat());
}

#[test]
fn keep_going_prints_error_for_invalid_line_and_exits_with_1() {
    for (args, expected_output) in
        [("--keep-going", "2\nerror\n3\n"), ("--keep-going --show", "2\nerror\n3\n")]
    {
        let output = run_tetris(args, "Q0\nQ0,I7,X0\nJ0");
        let heights = output.stdout.lines().filter(|line| !line.starts_with(['|', '+', ' ', 'l']));
        assert_eq!(heights.map(|line| format!("{line}\n")).collect::<String>(), expected_output);
        assert_eq!((output.code, output.stderr.lines().count()), (Some(1), 1));
    }
}

#[test]
fn results_and_errors_are_emitted_without_waiting_for_more_input() {
    let home = TestDirectory::new();
    let mut process = PipedProcess::spawn(&home, "--jobs 2");
    // The long line makes the evaluator spawn its worker threads.
    let long_line = format!("{}\n", ["Q0"; 600_000].join(","));
    let cases = [
        ("Q0\n", "2\n"),
        ("J0\r", "3\n"),
        (&long_line, "1200000\n"),
        ("I0,I4,Q8\r\n", "1\n"),
        ("Q0\n", "2\n"),
    ];
    for (line, expected_height) in cases {
        assert_eq!(process.send(line).read_until("\n"), expected_height);
    }
    assert_eq!(process.send("X0\n").wait_for_exit_code(), Some(1));
}

#[test]
fn keep_going_reports_missing_file_and_continues() {
    let home = TestDirectory::new();
    let output = home.write("a", "Q0").write("b", "J0").run("--keep-going a missing b", "");
    assert_eq!(output.stdout, "2\n3\n");
    assert!(output.expect_failure().starts_with("error: cannot read missing: "));
    assert_eq!(home.run("a missing b", "").stdout, "2\n");
}

#[test]
fn closed_stdout_exits_without_error() {
    for args in [
        "",
        "play",
        "--show",
        "completions bash",
        "auto --max-pieces 1",
        "gen --lines 999999999999",
    ] {
        let home = TestDirectory::new();
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            super::support::run_with_stdin(home.build_command(args).stdout(writer), b"Q0\n")
                .expect_success(),
            "",
            "{args}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn stdout_write_failure_reports_error() {
    for args in ["", "play"] {
        let full_device = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let output = super::support::run_with_stdin(
            TestDirectory::new().build_command(args).stdout(full_device),
            b"Q0\n",
        );
        assert_eq!(
            output.stderr,
            "error: cannot write the output: No space left on device (os error 28)\n"
        );
        assert_eq!(output.code, Some(1));
    }
}

#[test]
fn show_and_trace_render_grid_and_steps() {
    assert_snapshot(
        "batch/show",
        run_tetris("--show", "T1,Z3,I4\nQ0,Q2,Q4,Q6,Q8").expect_success(),
    );
    assert_snapshot(
        "batch/trace",
        run_tetris("batch --trace", "I0,I6,T4,J8,T6,I0,T3").expect_success(),
    );
}

#[test]
fn generated_sequences_match_options_and_are_valid_input() {
    let sequences = run_tetris("gen --lines 3 --pieces 70000 --seed 5", "").expect_success();
    assert_eq!(
        sequences.lines().map(|line| line.split(',').count()).collect::<Vec<_>>(),
        [70_000; 3]
    );
    assert_eq!(run_tetris("", &sequences).expect_success().lines().count(), 3);
    assert_snapshot(
        "batch/generated",
        run_tetris("gen --lines 5 --pieces 12 --seed 5", "").expect_success(),
    );
    assert_ne!(run_tetris("gen", "").expect_success(), run_tetris("gen", "").expect_success());
}

#[test]
fn usage_error_exits_with_2() {
    for args in [
        "--jobs 0",
        "play --rules chess",
        "play --seed 1 --resume",
        "arcade --level 21",
        "--show play",
        "challenge 0",
    ] {
        assert_eq!(run_tetris(args, "").code, Some(2), "{args}");
    }
}

/// Sets `RUST_MIN_STACK` to 2^60 bytes, so that every thread spawn fails.
#[cfg(target_os = "linux")]
#[test]
fn batch_and_auto_run_when_no_thread_can_start() {
    let home = TestDirectory::new();
    home.write("input", "I0,I4,Q8\n".repeat(100_000));
    for args in ["batch --jobs 2 input", "auto --seed 1 --games 3 --max-pieces 5"] {
        let mut command = home.build_command(args);
        let output = super::support::run_with_stdin(
            command.env("RUST_MIN_STACK", (1_u64 << 60).to_string()),
            b"",
        );
        assert_eq!((output.code, output.stdout), (Some(0), home.run(args, "").stdout), "{args}");
    }
}
