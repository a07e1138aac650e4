//! Tests of the documentation's console examples, the help pages and the shell completions.

use super::support::run_tetris;
use crate::snapshot::assert_snapshot;

#[cfg(unix)]
mod console {
    use std::fs;
    use std::path::Path;
    use std::process::{Command, Stdio};

    use crate::program::support::{BINARY_PATH, TestDirectory, run_with_stdin};

    /// Returns the command and expected output of each `$` line in the `console` blocks of `page`.
    fn parse_console_examples(page: &str) -> impl Iterator<Item = (&str, &str)> {
        let blocks = page.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        let examples = blocks.flat_map(|block| block.split("\n$ ").skip(1));
        examples.map(|example| example.split_once('\n').unwrap_or((example, "")))
    }

    /// Runs `line` in a shell in `home`, and returns stdout with stderr merged into it.
    fn run_shell_command(line: &str, home: &TestDirectory) -> String {
        let script = format!("tetris() {{ '{BINARY_PATH}' \"$@\"; }}; exec 2>&1; {line}");
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &script]).env_clear().envs(home.env_vars()).current_dir(home.path(""));
        run_with_stdin(shell.stdin(Stdio::piped()).stdout(Stdio::piped()), b"").stdout
    }

    fn trim_trailing_whitespace(text: &str) -> String {
        text.trim_end().lines().map(|line| format!("{}\n", line.trim_end())).collect()
    }

    #[test]
    fn console_examples_match_documented_output() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
        let mut example_count = 0;
        for page in docs.chain([root.join("README.md")]) {
            let home = TestDirectory::new();
            for (line, expected) in parse_console_examples(&fs::read_to_string(&page).unwrap()) {
                let actual = run_shell_command(line, &home);
                assert_eq!(
                    trim_trailing_whitespace(&actual),
                    trim_trailing_whitespace(expected),
                    "{}: {line}",
                    page.display()
                );
                example_count += 1;
            }
        }
        assert!(example_count >= 5, "only {example_count} examples were found");
    }
}

#[test]
fn help_pages_match_snapshot() {
    let mut pages = vec![run_tetris("--help", "").expect_success()];
    for command in
        "play challenge puzzle batch arcade replay review render auto gen check".split(' ')
    {
        pages.push(run_tetris(&format!("{command} -h"), "").expect_success());
    }
    assert_snapshot("cli/usage", pages.join("\n"));
}

#[test]
fn powershell_completions_include_options() {
    assert!(run_tetris("completions powershell", "").expect_success().contains("keep-going"));
}
