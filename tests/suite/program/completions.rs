//! Tests of the completion scripts in real shells.

use super::support::TestDirectory;
use super::support::pty::Pty;

/// Spawns `shell` with `args`, runs `setup_line` to load the completion script, and asserts the
/// results of Tab completion.
fn assert_completes(shell: &str, args: &str, setup_line: &str) {
    let home = TestDirectory::new();
    home.write("script", home.run(&format!("completions {shell}"), "").expect_success());
    home.write("cases.txt", "");
    // Fish completes only commands that exist.
    let binary_directory = std::path::Path::new(super::support::BINARY_PATH).parent().unwrap();
    let search_path = format!("/usr/bin:/bin:{}", binary_directory.display());
    let mut pty = Pty::spawn(&home, &format!("/usr/bin/{shell}"), args, &[("PATH", &search_path)]);
    pty.send_keys(format!("{setup_line}; echo LOAD''ED\r")).wait_for_text("LOADED");
    for (typed, expected) in [
        ("tetris chal", "tetris challenge"),
        ("tetris play --ru", "tetris play --rules"),
        ("tetris render --rules mo", "tetris render --rules modern"),
        ("tetris arcade --le", "tetris arcade --level"),
        ("tetris batch cas", "tetris batch cases.txt"),
        ("tetris --keep", "tetris --keep-going"),
    ] {
        pty.send_keys(format!("{typed}\t")).wait_for_text(expected).send_keys("\x15");
    }
}

#[test]
#[ignore = "needs bash"]
fn bash_completes_subcommands_options_and_values() {
    assert_completes("bash", "--norc", "source ./script");
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_subcommands_options_and_values() {
    assert_completes("zsh", "-f", "autoload compinit; compinit -u; source ./script");
}

#[test]
#[ignore = "needs fish"]
fn fish_completes_subcommands_options_and_values() {
    assert_completes("fish", "--no-config", "set fish_autosuggestion_enabled 0; source ./script");
}
