//! Semantic cell styles and their ANSI colours.

use owo_colors::{AnsiColors, OwoColorize, Style, XtermColors};

use crate::piece::Kind;

/// Whether text is written with ANSI colours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorMode {
    /// Output uses the 256-colour palette.
    On,
    /// Output uses only the eight basic ANSI colours, bold and reverse video.
    Basic,
    /// Output is plain text.
    Off,
}

/// The semantic style of a character. Colour adds no information beyond the characters themselves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CellStyle {
    /// Ordinary text.
    Plain,
    /// Empty cells and secondary text.
    Faint,
    /// Emphasized text.
    Strong,
    /// Invalid input.
    Warning,
    /// A locked cell of a known piece kind.
    Piece(Kind),
    /// A locked cell of unknown piece kind.
    Garbage,
    /// A cell of the active piece.
    Active(Kind),
    /// A cell of the active piece's [ghost](super::Ghost).
    Ghost(Kind),
    /// A cell of the highlighted placement.
    Aim,
    /// An empty cell that the highlighted placement would cover.
    Covered,
    /// A cell of a row that is being cleared.
    Clearing,
}

impl CellStyle {
    /// Returns `text` in this style, or unchanged if `color_mode` is [`ColorMode::Off`].
    pub fn format_text(self, text: &str, color_mode: ColorMode) -> String {
        text.style(self.to_ansi_style(color_mode)).to_string()
    }

    /// Returns the character for this style in
    /// [`TextBuffer::annotated`](super::TextBuffer::annotated): `-` plain, `.` faint, `*` strong,
    /// `!` warning, or the piece's letter.
    pub fn letter(self) -> char {
        match self {
            Self::Plain | Self::Garbage => '-',
            Self::Faint => '.',
            Self::Strong | Self::Aim | Self::Clearing => '*',
            Self::Warning | Self::Covered => '!',
            Self::Piece(kind) | Self::Active(kind) | Self::Ghost(kind) => kind.letter(),
        }
    }

    /// Returns `true` if the style sets a background colour, which would be visible on a blank
    /// cell.
    pub(super) fn has_background(self) -> bool {
        !matches!(self, Self::Plain | Self::Faint | Self::Strong | Self::Ghost(_) | Self::Covered)
    }

    pub(super) fn to_ansi_style(self, color_mode: ColorMode) -> Style {
        match color_mode {
            ColorMode::On => self.to_palette_style(),
            ColorMode::Basic => self.to_basic_style(),
            ColorMode::Off => Style::new(),
        }
    }

    fn to_basic_style(self) -> Style {
        let get_color = |kind| PiecePalette::from_kind(kind).basic;
        match self {
            Self::Plain => Style::new(),
            Self::Faint => Style::new().dimmed(),
            Self::Strong => Style::new().bold(),
            Self::Warning => Style::new().white().on_red().bold(),
            Self::Piece(kind) | Self::Active(kind) => {
                Style::new().black().on_color(get_color(kind))
            }
            // White text would be invisible on a light theme.
            Self::Ghost(Kind::L) => Style::new().bold(),
            Self::Ghost(kind) => Style::new().color(get_color(kind)).bold(),
            Self::Garbage => Style::new().white().on_black(),
            Self::Aim | Self::Clearing => Style::new().reversed().bold(),
            Self::Covered => Style::new().red().bold(),
        }
    }

    /// Returns the style in fixed colours of the 256-colour palette, because the first 16 depend on
    /// the terminal theme. Each colour is legible on both dark and light themes.
    fn to_palette_style(self) -> Style {
        const BLACK: u8 = 16;
        const WHITE: u8 = 231;
        let create_text_style = |color: u8| Style::new().color(XtermColors::from(color));
        let create_filled_style = |foreground, background: u8| {
            create_text_style(foreground).on_color(XtermColors::from(background))
        };
        match self {
            Self::Plain => Style::new(),
            Self::Faint => create_text_style(244),
            Self::Strong => Style::new().bold(),
            Self::Warning => create_filled_style(WHITE, 160),
            Self::Piece(kind) => create_filled_style(
                PiecePalette::from_kind(kind).dark,
                PiecePalette::from_kind(kind).medium,
            ),
            Self::Garbage => create_filled_style(242, 245),
            Self::Active(kind) => {
                create_filled_style(BLACK, PiecePalette::from_kind(kind).bright).bold()
            }
            Self::Ghost(kind) => create_text_style(PiecePalette::from_kind(kind).medium).bold(),
            // Pink is distinct from every piece colour. The theme's default foreground may be the
            // same grey as garbage cells.
            Self::Aim => create_filled_style(WHITE, 198).bold(),
            Self::Covered => create_text_style(196).bold(),
            Self::Clearing => create_filled_style(136, 222),
        }
    }
}

/// Three shades of a piece's colour, as indices into the 256-colour palette, and its basic colour.
struct PiecePalette {
    dark: u8,
    medium: u8,
    bright: u8,
    basic: AnsiColors,
}

impl PiecePalette {
    const fn from_kind(kind: Kind) -> Self {
        let ([dark, medium, bright], basic) = match kind {
            Kind::I => ([30, 37, 51], AnsiColors::Cyan),
            Kind::J => ([26, 33, 75], AnsiColors::Blue),
            Kind::L => ([166, 208, 214], AnsiColors::White),
            Kind::O => ([136, 178, 226], AnsiColors::Yellow),
            Kind::S => ([28, 71, 82], AnsiColors::Green),
            Kind::T => ([97, 134, 177], AnsiColors::Magenta),
            Kind::Z => ([124, 167, 203], AnsiColors::Red),
        };
        Self { dark, medium, bright, basic }
    }
}
