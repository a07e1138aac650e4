//! Generates the README screenshot from the emulated terminal screen.

use tetris::{Game, Rules, Spot, advisor};
use vt100::{Cell, Color, Screen};

use super::support::TestDirectory;
use super::support::pty::Pty;
use crate::snapshot::create_snapshot_settings;

const SEED: u64 = 11;
const CELL_WIDTH: usize = 9;
const CELL_HEIGHT: usize = 18;
const MARGIN: usize = 12;
const BACKGROUND: &str = "#101216";
const FOREGROUND: &str = "#d8d8d8";

#[test]
fn readme_screenshot_matches_aiming_screen() {
    let home = TestDirectory::new();
    let mut pty = Pty::spawn_repl(&home, &format!("--seed {SEED}"));
    let clearing_route = play_until_clear_is_available(&mut pty).route.to_string();
    while pty.type_keys("\t").input_line() != clearing_route {}
    let screenshot = render_svg(pty.emulator_screen());
    create_snapshot_settings("readme").bind(|| {
        insta::assert_binary_snapshot!("aiming.svg", screenshot.into_bytes());
    });
}

/// Plays the advisor's placements until the stack is at least 6 rows high and the best placement
/// clears a row. Returns that placement without playing it.
fn play_until_clear_is_available(pty: &mut Pty) -> Spot {
    let mut game = Game::new(Rules::BaseCase, SEED);
    loop {
        let best_spot = advisor::best(game.position()).unwrap();
        if best_spot.rows > 0 && game.position().board().height() >= 6 {
            return best_spot;
        }
        game.play(&best_spot.route).unwrap();
        pty.enter_line(&best_spot.route.to_string());
    }
}

fn render_svg(screen: &Screen) -> String {
    let (row_count, column_count) = screen.size();
    let width = usize::from(column_count.get()) * CELL_WIDTH + 2 * MARGIN;
    let height = usize::from(row_count.get()) * CELL_HEIGHT + 2 * MARGIN;
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' \
         font-family='Menlo, Consolas, monospace' font-size='15' shape-rendering='crispEdges'>\n\
         <rect width='100%' height='100%' rx='6' fill='{BACKGROUND}'/>\n"
    );
    // Skip row 0, which contains the last line of the previous frame.
    for row in 1..row_count.get() {
        let cells: Vec<_> = (0..column_count.get()).map(|x| screen.cell(row, x).unwrap()).collect();
        let y = MARGIN + usize::from(row) * CELL_HEIGHT;
        let mut x = MARGIN;
        for run in cells.chunk_by(|a, b| {
            resolve_cell_colors(a) == resolve_cell_colors(b) && a.bold() == b.bold()
        }) {
            svg += &render_background(run, x, y);
            svg += &render_text_element(run, x, y);
            x += run.len() * CELL_WIDTH;
        }
    }
    svg + "</svg>\n"
}

/// Returns the foreground and background colors of `cell` as hex strings.
fn resolve_cell_colors(cell: &Cell) -> (String, String) {
    (format_hex_color(cell.fgcolor(), FOREGROUND), format_hex_color(cell.bgcolor(), BACKGROUND))
}

fn render_background(run: &[&Cell], x: usize, baseline: usize) -> String {
    let (_, fill) = resolve_cell_colors(run[0]);
    if fill == BACKGROUND {
        return String::new();
    }
    let y = baseline - CELL_HEIGHT * 3 / 4;
    let width = run.len() * CELL_WIDTH;
    format!("<rect x='{x}' y='{y}' width='{width}' height='{CELL_HEIGHT}' fill='{fill}'/>\n")
}

/// Renders `run`, a span of cells with one style, as an SVG `<text>` element. `textLength` keeps
/// the columns aligned in any font.
fn render_text_element(run: &[&Cell], left: usize, y: usize) -> String {
    let padded_text: String = run.iter().map(|cell| format!("{:1}", cell.contents())).collect();
    // SVG viewers handle leading and trailing spaces inconsistently and collapse interior ones, so
    // the text is trimmed and uses no-break spaces.
    let Some(indent) = padded_text.find(|c| c != ' ') else { return String::new() };
    let text = padded_text.trim();
    let x = left + indent * CELL_WIDTH;
    let length = text.len() * CELL_WIDTH;
    let escaped_text = text.replace('&', "&amp;").replace('<', "&lt;").replace(' ', "\u{a0}");
    let (fill, _) = resolve_cell_colors(run[0]);
    let weight = if run[0].bold() { " font-weight='bold'" } else { "" };
    format!(
        "<text x='{x}' y='{y}' textLength='{length}' fill='{fill}'{weight}>{escaped_text}</text>\n"
    )
}

/// Formats a 256-color palette `color` as `#rrggbb`. Indexes 16 to 231 are a 6x6x6 color cube and
/// 232 to 255 are grayscale. Returns `default` for any other color.
fn format_hex_color(color: Color, default: &str) -> String {
    const COLOR_CUBE_LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let [red, green, blue] = match color {
        Color::Idx(index @ 16..232) => {
            let index = usize::from(index - 16);
            [
                COLOR_CUBE_LEVELS[index / 36],
                COLOR_CUBE_LEVELS[index / 6 % 6],
                COLOR_CUBE_LEVELS[index % 6],
            ]
        }
        Color::Idx(index @ 232..) => [8 + 10 * (index - 232); 3],
        _ => return default.into(),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
