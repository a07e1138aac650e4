//! `tetris check`: compares an external evaluator with [`tetris::batch`], shrinks the first
//! failure, and measures the evaluator's speed.

pub mod checker;
mod child_guard;
mod coverage;
mod failure;
mod output;
mod process;
mod report;
mod results;
mod run;
mod shrink;
mod suite;
#[cfg(test)]
mod tests;
mod timing;

pub use process::CommandRunner;
pub use report::render_report;
pub use run::ExternalEvaluator;
pub use suite::TestSuite;
