//! Tab completion of command names and arguments.

use rustyline::completion::FilenameCompleter;

use crate::repl::command::{ArgumentCompletion, COMMANDS, CommandSpec};
use crate::store::Store;

/// Returns the completions of `text`, each as a full line.
pub fn find_completions(text: &str, store: &Store) -> Vec<String> {
    let Some(command) = text.trim_start().strip_prefix(':') else { return Vec::new() };
    let Some((name, argument)) = command.split_once(' ') else {
        return complete_last_word(text, command, COMMANDS.iter().map(CommandSpec::name));
    };
    let argument = argument.trim_start();
    let last_word = argument.rsplit(' ').next().unwrap_or_default();
    match CommandSpec::find_by_name(name)
        .map_or(ArgumentCompletion::Disabled, |spec| spec.completion)
    {
        ArgumentCompletion::Disabled => Vec::new(),
        ArgumentCompletion::Words(words) => complete_last_word(text, last_word, words),
        ArgumentCompletion::Game => {
            let mut lines = complete_last_word(text, argument, store.list_game_names());
            lines.extend(replace_suffix(text, argument, complete_file_path(argument)));
            lines
        }
        ArgumentCompletion::File => replace_suffix(text, argument, complete_file_path(argument)),
    }
}

/// Returns `text` with its last word, `word`, replaced by each of `candidates` that starts with
/// `word`, ignoring case.
fn complete_last_word(
    text: &str,
    word: &str,
    candidates: impl IntoIterator<Item: AsRef<str>>,
) -> Vec<String> {
    let prefix = word.to_lowercase();
    let matching_candidates = candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().to_lowercase().starts_with(&prefix));
    replace_suffix(text, word, matching_candidates)
}

/// Returns one copy of `text` for each of `replacements`, substituted for the trailing `suffix`.
fn replace_suffix(
    text: &str,
    suffix: &str,
    replacements: impl IntoIterator<Item: AsRef<str>>,
) -> Vec<String> {
    let prefix = text.trim_suffix(suffix);
    replacements
        .into_iter()
        .map(|replacement| format!("{prefix}{}", replacement.as_ref()))
        .collect()
}

fn complete_file_path(partial_path: &str) -> Vec<String> {
    // An opening quote stops rustyline from adding escapes, which `:load` does not parse.
    let quoted_path = format!("'{}", partial_path.trim_start_matches(['\'', '"']));
    let result = FilenameCompleter::new().complete_path(&quoted_path, quoted_path.len());
    let (_, candidates) = result.unwrap_or_default();
    let names = candidates.into_iter().map(|file| file.replacement);
    names.filter(|name| !name.contains(char::is_control)).collect()
}
