//! The shell command that resumes a game at a mistake.

use std::path::Path;

use tetris::advisor::Mistake;

use crate::files::format_path;
use crate::store::Store;

/// Returns the shell command that resumes the game at `path` from just before `mistake`.
pub fn format_resume_command(path: &Path, store: &Store, mistake: &Mistake) -> String {
    let stored_path = store.find_game_file(path);
    let file_name = path.file_name().map(Path::new);
    let short_path = file_name.filter(|file_name| {
        stored_path.is_some() && store.find_game_file(file_name) == stored_path
    });
    let file = short_path.unwrap_or(path);
    // After a space, a path that starts with `-` would be parsed as an option.
    let separator = if file.as_os_str().as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!(
        "tetris play --resume{separator}{} --piece {}",
        quote_for_shell(file),
        mistake.piece_number()
    )
}

/// Quotes `path` for a shell, escaping any control characters.
fn quote_for_shell(path: &Path) -> String {
    let printable = path.to_str().filter(|&text| text == format_path(path));
    match printable.and_then(|text| shlex::try_quote(text).ok()) {
        Some(quoted) => quoted.into(),
        None => format!("$'{}'", path.as_os_str().as_encoded_bytes().escape_ascii()),
    }
}
