//! The help pages and the key list of the side panel.

use tetris::frontend::CellStyle;
use tetris::text::join_items;
use tetris::view::TextBuffer;
use tetris::{Position, Rules};

use super::command::{COMMANDS, HelpSection};
use super::renderer::AimMode;
use crate::game_number;

const USAGE_COLUMN: usize = 10;
const SUMMARY_COLUMN: usize = 31;

/// Returns each key in the side panel, with its description.
pub fn list_panel_keys(
    position: &Position,
    aim_mode: AimMode,
) -> Vec<(&'static str, &'static str)> {
    let challenge_number = position.setup().goal().challenge_number();
    if position.ending().is_none() {
        list_gameplay_keys(position.rules(), aim_mode)
    } else if let Some(number) = challenge_number
        && aim_mode != AimMode::Unavailable
    {
        vec![
            (":review", "see the mistakes"),
            (":share", "post the result"),
            (":solution", "watch the best known"),
            (
                "Enter",
                if game_number::is_yesterday(number) {
                    "play today's challenge"
                } else {
                    "try again"
                },
            ),
            (":challenge N", "take another"),
        ]
    } else {
        Vec::new()
    }
}

fn list_gameplay_keys(rules: Rules, aim_mode: AimMode) -> Vec<(&'static str, &'static str)> {
    let mut keys = match aim_mode {
        AimMode::Arrows => vec![
            ("Tab", "next clean fit"),
            ("Left Right", "any placement"),
            // The Up key also rotates, but it is omitted because it navigates the history on an
            // empty line.
            ("Down", "turn the piece"),
            ("Enter Esc", "play it, or not"),
        ],
        AimMode::Tab => vec![("Tab Enter", "list the placements")],
        AimMode::Unavailable => Vec::new(),
    };
    keys.extend([("a d", "move left, right"), ("w s", "turn left, right")]);
    if rules.has_drop_moves() {
        keys.push(("f x", "fall a row, drop"));
    }
    if rules.has_hold() {
        keys.push(("c", "hold"));
    }
    keys.extend([
        ("", ""),
        (":undo", "take it back"),
        (":hint", "ask the advisor"),
        (":help", "all commands"),
    ]);
    keys
}

/// Renders `:help`, which fits a 24-row terminal together with two prompts.
pub fn render_command_help(aim_mode: AimMode) -> TextBuffer {
    let mut page = TextBuffer::default();
    for section in [
        HelpSection::Playing,
        HelpSection::Games,
        HelpSection::Advice,
        HelpSection::Sequences,
        HelpSection::More,
    ] {
        let top_row = page.height();
        page.write(0, top_row, &format!("{section:?}"), CellStyle::Faint);
        for (y, (usage, summary)) in (top_row..).zip(build_help_rows(section, aim_mode)) {
            page.write(USAGE_COLUMN, y, &usage, CellStyle::Strong);
            if !summary.is_empty() {
                page.write(SUMMARY_COLUMN, y, summary, CellStyle::Plain);
            }
        }
    }
    page
}

fn build_help_rows(section: HelpSection, aim_mode: AimMode) -> Vec<(String, &'static str)> {
    let specs = COMMANDS.iter().filter(|spec| spec.section == section);
    if section == HelpSection::More {
        return vec![(join_items(specs.map(|spec| spec.usage), " "), "")];
    }
    let mut rows = Vec::new();
    if section == HelpSection::Playing {
        match aim_mode {
            AimMode::Arrows => {
                rows.push(("Tab, arrow keys".into(), "aim at a clean fit, or any; Enter plays it"))
            }
            AimMode::Tab => rows.push(("Tab".into(), "offer placements and their routes")),
            AimMode::Unavailable => {}
        }
        rows.push(("a   3a 2s   8(ad)".into(), "moves, until one fails or the piece locks"));
    }
    rows.extend(specs.map(|spec| (spec.usage.into(), spec.summary)));
    rows
}

pub fn render_batch_help() -> TextBuffer {
    TextBuffer::from_text(include_str!("batch_help.txt"))
}
