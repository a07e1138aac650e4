//! The commands, and the table that defines their parsing, completion and help.
//!
//! To add one, give it a variant and a row here. The compiler then names the `match` that must
//! handle it.

use std::path::PathBuf;

use tetris::Rules;
use tetris::text::QuotedText;

use super::argument::{CommandArgument, GameSelector, UndoCount};
use crate::render::sequences::SequenceView;

#[derive(Debug)]
pub enum Command {
    Undo(UndoCount),
    Redo(UndoCount),
    /// With no path, saves the batch prompt's lines to the file they were loaded from.
    Save(Option<PathBuf>),
    Load(PathBuf),
    ListCases,
    DeleteCase(usize),
    Help,
    ShowRules,
    Open(GameSource),
    Hint,
    Spots(usize),
    Go(usize),
    Auto(usize),
    Review,
    Solution,
    Share,
    Arcade,
    Redraw,
    DescribeStack,
    ToggleGhost,
    Games,
    Scores,
    /// Draws the given sequence, or the last one if the text is empty.
    Draw(SequenceView, String),
    SwitchToBatch,
    SwitchToBoard,
    Quit,
}

impl Command {
    /// Returns `true` if running the command during a game sets an assist flag.
    pub fn is_assist(&self) -> bool {
        use Command::{Auto, Go, Hint, Review, Solution, Spots, Undo};
        matches!(self, Undo(_) | Hint | Spots(_) | Go(_) | Auto(_) | Review | Solution)
    }
}

/// The game to open.
#[derive(Debug)]
pub enum GameSource {
    New {
        rules: Option<Rules>,
        seed: Option<u64>,
    },
    /// `None` selects the first unsolved puzzle.
    Puzzle(Option<GameSelector>),
    Challenge(GameSelector),
    /// The most recent unfinished game other than the current one.
    Latest,
    File(PathBuf),
}

/// A section of the help page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HelpSection {
    Playing,
    Games,
    Advice,
    Sequences,
    /// Listed without summaries, so that the page fits the terminal.
    More,
    /// Listed only in the batch prompt's help.
    BatchPrompt,
}

/// The completions for a command's argument.
#[derive(Debug, Clone, Copy)]
pub enum ArgumentCompletion {
    Disabled,
    Words(&'static [&'static str]),
    File,
    /// A file, or a stored game.
    Game,
}

#[derive(Debug)]
pub struct CommandSpec {
    /// The syntax, as in `:go N`.
    pub usage: &'static str,
    pub summary: &'static str,
    pub section: HelpSection,
    pub completion: ArgumentCompletion,
    parse: fn(CommandArgument) -> Result<Command, String>,
}

pub const COMMANDS: &[CommandSpec] = {
    use Command::*;
    use GameSource::*;
    &[
        CommandSpec {
            usage: ":undo [N] [pieces]",
            summary: "undo moves, or whole pieces",
            section: HelpSection::Playing,
            completion: ArgumentCompletion::Words(&["piece"]),
            parse: |argument| Ok(Undo(argument.parse_undo_count()?)),
        },
        CommandSpec {
            usage: ":redo [N] [pieces]",
            summary: "redo moves, or whole pieces",
            section: HelpSection::Playing,
            completion: ArgumentCompletion::Words(&["piece"]),
            parse: |argument| Ok(Redo(argument.parse_undo_count()?)),
        },
        CommandSpec {
            usage: ":rules",
            summary: "explain the rules of this game",
            section: HelpSection::Playing,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(ShowRules),
        },
        CommandSpec {
            usage: ":challenge [N|today]",
            summary: "play today's challenge, or that one",
            section: HelpSection::Games,
            completion: ArgumentCompletion::Words(&["today"]),
            parse: |argument| {
                Ok(Open(Challenge(argument.parse_game_selector()?.unwrap_or(GameSelector::Today))))
            },
        },
        CommandSpec {
            usage: ":puzzle [N|today]",
            summary: "open the first unsolved puzzle, or that one",
            section: HelpSection::Games,
            completion: ArgumentCompletion::Words(&["today"]),
            parse: |argument| Ok(Open(Puzzle(argument.parse_game_selector()?))),
        },
        CommandSpec {
            usage: ":new [RULES] [SEED]",
            summary: "start a game: basecase, relaxed or modern",
            section: HelpSection::Games,
            completion: ArgumentCompletion::Words(&["basecase", "relaxed", "modern"]),
            parse: |argument| {
                let (rules, seed) = argument.parse_rules_and_seed()?;
                Ok(Open(New { rules, seed }))
            },
        },
        CommandSpec {
            usage: ":games",
            summary: "list the unfinished games and the latest others",
            section: HelpSection::Games,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Games),
        },
        CommandSpec {
            usage: ":resume [FILE]",
            summary: "resume the latest unfinished game, or FILE",
            section: HelpSection::Games,
            completion: ArgumentCompletion::Game,
            parse: |argument| {
                Ok(Open(argument.into_option().map_or(Latest, |file| File(file.parse_path()))))
            },
        },
        CommandSpec {
            usage: ":save FILE",
            summary: "write this game to a file",
            section: HelpSection::Games,
            completion: ArgumentCompletion::File,
            parse: |argument| Ok(Save(argument.into_option().map(|file| file.parse_path()))),
        },
        CommandSpec {
            usage: ":scores",
            summary: "show the best games",
            section: HelpSection::Games,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Scores),
        },
        CommandSpec {
            usage: ":arcade",
            summary: "play this modern game in real time",
            section: HelpSection::Games,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Arcade),
        },
        CommandSpec {
            usage: ":hint",
            summary: "aim at the best placement, and explain it",
            section: HelpSection::Advice,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Hint),
        },
        CommandSpec {
            usage: ":spots [FROM]",
            summary: "list the placements, best first",
            section: HelpSection::Advice,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| Ok(Spots(argument.parse_number()?)),
        },
        CommandSpec {
            usage: ":go N",
            summary: "play placement N of that list",
            section: HelpSection::Advice,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| Ok(Go(argument.require_value()?.parse_number()?)),
        },
        CommandSpec {
            usage: ":auto [N]",
            summary: "let the advisor play N pieces",
            section: HelpSection::Advice,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| Ok(Auto(argument.parse_number()?)),
        },
        CommandSpec {
            usage: ":review",
            summary: "show the costliest mistakes",
            section: HelpSection::Advice,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Review),
        },
        CommandSpec {
            usage: ":batch [SEQUENCE]",
            summary: "evaluate I0,I4,Q8; alone, open a prompt for that",
            section: HelpSection::Sequences,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| match argument.into_option() {
                Some(sequence) => Ok(Draw(SequenceView::FinalGrid, sequence.text.into())),
                None => Ok(SwitchToBatch),
            },
        },
        CommandSpec {
            usage: ":trace [SEQUENCE]",
            summary: "draw a sequence, or the last one, step by step",
            section: HelpSection::Sequences,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| Ok(Draw(SequenceView::Steps, argument.text.into())),
        },
        CommandSpec {
            usage: ":list",
            summary: "list the sequences and comments, with their heights",
            section: HelpSection::BatchPrompt,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(ListCases),
        },
        CommandSpec {
            usage: ":delete N",
            summary: "delete line N of `:list`",
            section: HelpSection::BatchPrompt,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| Ok(DeleteCase(argument.require_value()?.parse_number()?)),
        },
        CommandSpec {
            usage: ":solution",
            summary: "watch a challenge's best known solution",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Solution),
        },
        CommandSpec {
            usage: ":share",
            summary: "print a challenge's result for a chat",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Share),
        },
        CommandSpec {
            usage: ":load FILE",
            summary: "play on from a file",
            section: HelpSection::More,
            completion: ArgumentCompletion::Game,
            parse: |argument| Ok(Load(argument.require_value()?.parse_path())),
        },
        CommandSpec {
            usage: ":play",
            summary: "go from sequences to the game",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(SwitchToBoard),
        },
        CommandSpec {
            usage: ":board",
            summary: "draw the board again",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Redraw),
        },
        CommandSpec {
            usage: ":look",
            summary: "describe the stack in words",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(DescribeStack),
        },
        CommandSpec {
            usage: ":ghost",
            summary: "hide or show the `::` cells",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(ToggleGhost),
        },
        CommandSpec {
            usage: ":help",
            summary: "list the keys and commands",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Help),
        },
        CommandSpec {
            usage: ":quit",
            summary: "leave; so does Ctrl-D",
            section: HelpSection::More,
            completion: ArgumentCompletion::Disabled,
            parse: |argument| argument.expect_empty(Quit),
        },
    ]
};

impl CommandSpec {
    /// Returns the command named `name`, or an error message that suggests the closest match.
    pub fn find_by_name(name: &str) -> Result<&'static Self, String> {
        let lowercase = name.to_ascii_lowercase();
        let name = match lowercase.as_str() {
            "q" | "exit" => "quit",
            "h" | "?" => "help",
            name => name,
        };
        if let Some(spec) = COMMANDS.iter().find(|spec| spec.name() == name) {
            return Ok(spec);
        }
        let quoted_name = QuotedText(&format!(":{name}")).to_string();
        Err(match Self::find_closest_match(name) {
            Some(spec) => {
                format!("{quoted_name} is not a command. Did you mean `:{}`?", spec.name())
            }
            None => format!("{quoted_name} is not a command: `:help` lists them."),
        })
    }

    /// Returns the command whose name starts with `word`, or else the nearest by edit distance.
    fn find_closest_match(word: &str) -> Option<&'static Self> {
        const MAX_EDIT_DISTANCE: usize = 2;
        const MAX_WORD_LENGTH: usize = 16;
        if word.is_empty() || word.len() > MAX_WORD_LENGTH {
            return None;
        }
        let edit_distance = |spec: &&Self| strsim::osa_distance(word, spec.name());
        let prefix_match = COMMANDS.iter().find(|spec| spec.name().starts_with(word));
        prefix_match.or_else(|| {
            COMMANDS
                .iter()
                .filter(|spec| edit_distance(spec) <= MAX_EDIT_DISTANCE)
                .min_by_key(edit_distance)
        })
    }

    /// Returns the command's name, without its colon.
    pub fn name(&self) -> &'static str {
        let end = self.usage.find(' ').unwrap_or(self.usage.len());
        &self.usage[1..end]
    }

    pub fn format_usage_error(&self) -> String {
        format!("`{}`: {}.", self.usage, self.summary)
    }

    pub fn format_batch_mode_error(&self) -> String {
        format!("`:{}` is for the game: `:play` goes there.", self.name())
    }

    /// Parses `text`, the argument after the command's name.
    pub fn parse(&self, text: &str) -> Result<Command, String> {
        (self.parse)(CommandArgument { text, spec: self })
    }
}
