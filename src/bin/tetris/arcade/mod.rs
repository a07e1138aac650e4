//! The full-screen frontend: the real-time game and the replay viewer.

mod app;
mod auto_shift;
mod bindings;
mod config;
mod display;
mod effects;

mod menu;

mod piece_timer;
mod real_time_game;
mod replay;
mod screens;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, Receiver};
use std::time::Instant;
use std::{io, thread};

use app::RankStatus;
pub use app::{Arcade, ExitTarget};
use bindings::KeyAction;
pub use config::ArcadeOptions;
use display::{FullScreenDisplay, InputEvent};
pub use replay::{ReplaySubject, run_replay};

use crate::store::Rank;
use crate::terminal::keyboard::Waker;

/// The result of a full-screen session.
#[derive(Debug)]
pub struct ExitState {
    pub target: ExitTarget,
    /// Input that was typed but not handled, to be passed to the prompt.
    pub typeahead: String,
}

/// Runs `arcade` in full-screen mode until the player quits or switches to the prompt.
pub fn run(mut arcade: Arcade) -> io::Result<ExitState> {
    let mut display = FullScreenDisplay::open(arcade.options.color_mode)?;
    let target = run_event_loop(&mut arcade, &mut display);
    arcade.pause_game();
    arcade.commit_journal();
    let typeahead = display.close();

    Ok(ExitState { target: target?, typeahead: typeahead? })
}

/// Draws the screen, blocks until the next input event or deadline, and repeats until exit.
fn run_event_loop(arcade: &mut Arcade, display: &mut FullScreenDisplay) -> io::Result<ExitTarget> {
    let start_time = Instant::now();
    let mut pending_rank = None;
    loop {
        let is_size_sufficient = display.can_fit(screens::REQUIRED_SIZE);
        if !is_size_sufficient {
            arcade.pause_game();
        }
        arcade.commit_journal();
        poll_rank(arcade, &mut pending_rank, display)?;
        display.draw_buffer(arcade.render_screen(), screens::REQUIRED_SIZE)?;

        let timeout =
            arcade.next_deadline().map(|deadline| deadline.saturating_sub(start_time.elapsed()));
        let input = display.poll_event(timeout)?;
        // Time spent suspended must not count as game time.
        if display.take_continued_flag() {
            arcade.pause_game();
        }
        arcade.advance_time(start_time.elapsed());
        match input {
            InputEvent::Key(key_event) => {
                let is_quit_key =
                    arcade.options.bindings.find_by_event(key_event) == Some(KeyAction::Quit);
                if (is_size_sufficient || is_quit_key)
                    && let Some(target) = arcade.handle_key_event(key_event)
                {
                    return Ok(target);
                }
            }
            InputEvent::Interrupt => return Ok(ExitTarget::Quit),
            InputEvent::Suspend => {
                arcade.pause_game();
                arcade.commit_journal();
                display.suspend_job()?;
            }
            InputEvent::ReleaseEventsEnabled => arcade.reports_releases = true,
            InputEvent::FocusLost => arcade.game.auto_shift.release_all_keys(),
            InputEvent::None => {}
        }
    }
}

/// Spawns the rank worker when a game has just ended, and updates the rank status from `receiver`
/// without blocking.
fn poll_rank(
    arcade: &mut Arcade,
    receiver: &mut Option<Receiver<Rank>>,
    display: &FullScreenDisplay,
) -> io::Result<()> {
    if arcade.rank_status_mut() == Some(&mut RankStatus::NotRequested) {
        *receiver = Some(spawn_rank_worker(arcade, display.waker())?);
    }
    if let Some(rank_status @ (RankStatus::NotRequested | RankStatus::Pending)) =
        arcade.rank_status_mut()
    {
        let rank = receiver.as_ref().and_then(|receiver| receiver.try_recv().ok());
        *rank_status = rank.map_or(RankStatus::Pending, RankStatus::Ready);
    }
    Ok(())
}

/// Computes the rank of the current game on a worker thread and then wakes `waker`. Reading the
/// stored games may be slow and must not block input.
fn spawn_rank_worker(arcade: &Arcade, waker: Waker) -> io::Result<Receiver<Rank>> {
    let (sender, receiver) = mpsc::channel();
    let store = arcade.store.clone();
    if let Some(checksum) = arcade.journal.compute_checksum() {
        thread::Builder::new().spawn(move || {
            if let Some(rank) = store.compute_rank(checksum, || false) {
                let _ = sender.send(rank);
                waker.wake();
            }
        })?;
    }
    Ok(receiver)
}
