//! A progress bar on stderr for long-running operations.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

const DISPLAY_DELAY: Duration = Duration::from_millis(300);

/// Creates a progress bar of `length` steps, hidden until [`show_bar_if_slow`] shows it.
pub fn create_bar(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("`template` is a valid constant");
    let bar = ProgressBar::with_draw_target(Some(length), ProgressDrawTarget::hidden());
    bar.with_style(style.progress_chars("=> ")).with_finish(ProgressFinish::AndClear)
}

/// Shows `bar` after [`DISPLAY_DELAY`], if stderr is a terminal that can redraw a line.
pub fn show_bar_if_slow(bar: &ProgressBar) {
    if bar.length().is_some()
        && bar.is_hidden()
        && bar.elapsed() > DISPLAY_DELAY
        && !super::is_terminal_dumb()
    {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
}
