//! Tests of `tetris check`, using shell scripts that simulate each failure mode.

use std::os::unix::process::ExitStatusExt;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use super::support::{BINARY_PATH, ProcessOutput, TestDirectory, run_with_stdin, wait_until};
use crate::snapshot::assert_snapshot;

/// Runs `tetris check` on the shell script `script`, in which `$T` is a correct evaluator.
fn run_check(home: &TestDirectory, script: &str) -> ProcessOutput {
    let mut command = home.build_command("check -- /bin/sh -c");
    run_with_stdin(
        command
            .arg(script)
            .env("T", BINARY_PATH)
            .env("PATH", "/usr/bin:/bin")
            .env("TMPDIR", home.path("")),
        b"",
    )
}

/// Returns `report` without the durations at its end.
fn strip_timing(report: &str) -> &str {
    report.split_once("Time: ").map_or(report, |(summary, _)| summary)
}

#[test]
fn correct_evaluator_passes_with_stdin_or_file_input() {
    let home = TestDirectory::new();
    let stdin_report = run_check(&home, "$T").expect_success();
    assert_snapshot("check/agreement", strip_timing(&stdin_report));
    assert!(stdin_report.contains(" to start.\n"), "{stdin_report}");
    let file_report =
        run_with_stdin(home.build_command("check").args([BINARY_PATH, "{}"]), b"").expect_success();
    assert_eq!(strip_timing(&file_report), strip_timing(&stdin_report));
}

#[test]
fn each_failure_mode_has_distinct_report() {
    for (name, script) in [
        ("wrong_height", "$T | sed 's/^0$/1/'"),
        ("earlier_lines", "$T | awk '{ total += $1; print total }'"),
        (
            "crash",
            "tee input | $T; ! grep -q 'T.,S' input || { printf 'one\\ntwo\\033\\n' >&2; exit 3; }",
        ),
        ("too_few_lines", "$T | grep -v '^0$'; true"),
        ("too_many_lines", "$T; echo 0"),
        ("worded", "$T | sed 's/^/Height: /'"),
        ("timed", "$T | sed 's/$/ (took 3 ms)/'"),
        ("grid_output", "$T --show"),
        ("ambiguous", "sed 's/.*/step 2: 3/'"),
        ("banner", "echo 'Tetris 2.0'; $T | sed 's/^0$/1/'"),
        ("first_run", "printf 'usage:\\n\\tsolve FILE\\n' >&2; exit 2"),
        ("endless_output", "yes 2"),
    ] {
        let output = run_check(&TestDirectory::new(), script);
        assert_eq!((output.code, output.stderr.as_str()), (Some(1), ""), "{name}");
        assert!(output.stdout.lines().count() < 24, "{name}");
        // The retry count depends on timing, so the summary of retried runs is not compared.
        let is_retried = ["crash", "too_few_lines"].contains(&name);
        let start_offset = if is_retried { output.stdout.find("\n\n").unwrap() } else { 0 };
        assert_snapshot(
            &format!("check/{name}"),
            strip_timing(output.stdout[start_offset..].trim_start()),
        );
    }
}

#[test]
fn correct_evaluator_passes_with_redirections_and_large_stderr() {
    for script in [
        "$T | while read height; do echo $height >/dev/stdout; done",
        "head -c 300000000 /dev/zero >&2; $T",
        "$T <{}",
    ] {
        assert!(
            run_check(&TestDirectory::new(), script)
                .expect_success()
                .starts_with("1,215 of 1,215 agree"),
            "{script}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn command_can_access_terminal_and_ignored_sighup_stays_ignored() {
    let home = TestDirectory::new();
    home.write("solve", format!("/bin/stty sane </dev/tty && kill -HUP $PPID && '{BINARY_PATH}'"));
    home.write("run", format!("trap '' HUP; exec '{BINARY_PATH}' check -- /bin/sh solve"));
    super::support::pty::Pty::spawn(&home, "/bin/sh", "run", &[])
        .assert_exit_code(0)
        .wait_for_text("agree");
}

#[test]
fn long_counterexample_is_written_to_reported_file() {
    let home = TestDirectory::new();
    let report = run_check(&home, "$T | awk '{ print ($1 > 100 ? 100 : $1) }'").stdout;
    assert!(report.contains("wrong where the stack passes 100 rows\n"), "{report}");
    let path = report.lines().find_map(|line| line.strip_prefix("51 pieces, in ")).unwrap();
    assert_eq!(home.run(path, "").expect_success(), "102\n");
}

#[test]
fn custom_input_is_checked_against_command_or_answers_file() {
    let home = TestDirectory::new();
    home.write("input", "# mine\r\nQ0\r\n\r\nI0, I4, Q8\r\nT1,Z3,I4").write("bad", "Q0\nQ0,I7");
    home.write("right", "2\n1\n4").write("wrong", "2\n2\n4\n").write("short", "2\n");
    let run_check_with_input = |args: &str| home.run(&format!("check --input {args}"), "");
    assert_eq!(run_check_with_input("input --answers right").expect_success(), "3 of 3 agree.\n");
    assert_eq!(
        strip_timing(&run_check_with_input(&format!("input -- {BINARY_PATH}")).expect_success()),
        "3 of 3 agree.\n"
    );
    assert_eq!(
        home.run("check --input input --answers -", "2\n1\n4\n").expect_success(),
        "3 of 3 agree.\n"
    );
    assert_eq!(
        home.run("check --input input --answers -", "2\n\nerror\n4\n").expect_failure(),
        "error: stdin: line 3: `error` is not a height\n"
    );
    assert_snapshot("check/answers", run_check_with_input("input --answers wrong").stdout);
    assert_eq!(
        run_check_with_input("input --answers short").expect_failure(),
        "error: short: it has 1 height for 3 sequences\n"
    );
    assert!(
        run_check_with_input("bad --answers right")
            .expect_failure()
            .starts_with("error: bad:2:4: `I7` does not fit")
    );
}

#[test]
fn crash_without_output_is_attributed_to_input_line() {
    let home = TestDirectory::new();
    home.write("input", "Q0\nI0\nI1\nI2\nI3\nT5\nQ4");
    let script =
        format!("in=$(cat); case $in in *T5*) exit 3;; esac; echo \"$in\" | {BINARY_PATH}");
    let mut command = home.build_command("check --input input -- /bin/sh -c");
    let report = run_with_stdin(command.arg(script).env("PATH", "/usr/bin:/bin"), b"").stdout;
    assert!(report.starts_with("6 of 7 agree.") && report.contains("on line 6."), "{report}");
}

#[test]
fn spawn_error_includes_command_name() {
    let error = TestDirectory::new().run("check -- ./missing", "").expect_failure();
    assert_eq!(error, "error: cannot start `./missing`: No such file or directory (os error 2)\n");
    let quoted_command_error = run_with_stdin(
        TestDirectory::new().build_command("check --").arg("python3 solution.py"),
        b"",
    )
    .expect_failure();
    assert!(
        quoted_command_error.ends_with("pass each argument separately, without quotes\n"),
        "{quoted_command_error}"
    );
}

/// A script that starts a child process and never exits.
const HANGING_SCRIPT: &str = if cfg!(target_os = "linux") {
    "timeout 1000 setsid sh -c 'echo $$ >pid; exec sleep 1000' & wait"
} else {
    "sleep 1000 & echo $! >pid; wait"
};

fn wait_for_child_pid(home: &TestDirectory) -> Pid {
    wait_until(|| {
        Pid::from_raw(std::fs::read_to_string(home.path("pid")).ok()?.trim().parse().ok()?)
    })
}

fn assert_process_exits(pid: Pid) {
    // An orphan process that has not been reaped yet (a zombie) counts as exited.
    let is_zombie = || {
        std::fs::read_to_string(format!("/proc/{}/stat", pid.as_raw_nonzero()))
            .is_ok_and(|stat| stat.contains(") Z "))
    };
    wait_until(|| (test_kill_process(pid).is_err() || is_zombie()).then_some(()));
}

#[test]
fn timeout_kills_command_and_descendants() {
    let home = TestDirectory::new();
    let mut command = home.build_command("check --timeout 2 -- /bin/sh -c");
    let report =
        run_with_stdin(command.arg(HANGING_SCRIPT).env("PATH", "/usr/bin:/bin"), b"").stdout;
    assert!(report.contains("It was stopped after 2."), "{report}");
    assert_process_exits(wait_for_child_pid(&home));
}

#[test]
fn interrupted_check_kills_command_and_dies_of_the_signal() {
    let home = TestDirectory::new();
    let mut check_process = home
        .build_command("check -- /bin/sh -c")
        .arg(HANGING_SCRIPT)
        .env("PATH", "/usr/bin:/bin")
        .env("TMPDIR", home.path(""))
        .spawn()
        .unwrap();
    let child_pid = wait_for_child_pid(&home);
    kill_process(Pid::from_child(&check_process), Signal::TERM).unwrap();
    assert_eq!(check_process.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
    assert_process_exits(child_pid);
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 1, "only `pid` remains");
}

#[test]
fn one_sequence_with_two_numbers_is_not_graded() {
    let home = TestDirectory::new();
    home.write("input", "Q0\n");
    let mut command = home.build_command("check --input input -- /bin/sh -c");
    let output = run_with_stdin(command.arg("echo step 2; echo 3"), b"");
    assert_eq!(output.code, Some(1));
    assert!(output.stdout.starts_with("Cannot tell which number"), "{}", output.stdout);
    assert!(output.stdout.ends_with("  step 2\n  3\n"), "{}", output.stdout);
}

#[test]
fn suspended_time_does_not_count_towards_the_timeout() {
    let home = TestDirectory::new();
    home.write("input", "Q0\n");
    let script = "[ -e resumed ] || { : >resumed; kill -STOP $PPID; /bin/sleep 2.5; kill -CONT $PPID; /bin/sleep 0.1; }; echo 2";
    let mut command = home.build_command("check --input input --timeout 2 -- /bin/sh -c");
    assert!(run_with_stdin(command.arg(script), b"").expect_success().starts_with("1 of 1 agree."));
}
