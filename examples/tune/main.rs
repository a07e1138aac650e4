//! Trains the advisor's weights and writes them to `src/advisor/weights/`. The output does not
//! depend on the number of cores.
//!
//!     cargo run --release --features tune --example tune [RULES]
//!
//! Training uses temporal-difference learning: a board's static evaluation should equal its cost
//! from a shallow search. Each round advances many games, evaluates their boards with that search,
//! and updates the weights by gradient descent with the search results as targets.

mod score_agent;
mod survival_agent;
mod trainer;

use std::error::Error;
use std::sync::Mutex;
use std::{env, fs, thread};

use score_agent::ScoreAgent;
use survival_agent::SurvivalAgent;
use tetris::Rules;
use tetris::advisor::tuning::{HIDDEN_UNIT_COUNT, Network, count_features};
use trainer::{Trainer, TrainingSample};

/// The number of concurrent games. Each produces one sample per round.
const AGENT_COUNT: u64 = 256;
const REPORT_COUNT: u32 = 20;

/// Generates training samples by self-play, restarting the game after each loss.
trait SelfPlayAgent: Send {
    /// Advances the self-play using `network` and returns one training sample.
    fn generate_sample(&mut self, network: &Network) -> TrainingSample;

    /// Returns the number of games lost since the previous call, and resets the count.
    fn take_loss_count(&mut self) -> u32;
}

fn create_agent(rules: Rules, seed: u64, exploration_rate: f32) -> Box<dyn SelfPlayAgent> {
    match rules {
        Rules::Modern => Box::new(ScoreAgent::new(seed, exploration_rate)),
        _ => Box::new(SurvivalAgent::new(rules, seed, exploration_rate)),
    }
}

struct TrainingConfig {
    hidden_unit_count: usize,
    round_count: u32,
    /// The learning rate in the first round, which decays linearly to 0.
    initial_learning_rate: f32,
    /// The probabilities of a random move, assigned to the agents cyclically. Greedy play alone
    /// would sample too few high-cost boards.
    exploration_rates: &'static [f32],
}

fn create_config(rules: Rules) -> TrainingConfig {
    match rules {
        Rules::BaseCase => TrainingConfig {
            hidden_unit_count: HIDDEN_UNIT_COUNT,
            round_count: 120_000,
            initial_learning_rate: 0.00015,
            exploration_rates: &[0.01, 0.01, 0.01, 0.01, 0.01, 0.01, 0.03, 0.15],
        },
        Rules::Modern => TrainingConfig {
            hidden_unit_count: HIDDEN_UNIT_COUNT,
            round_count: 16_000,
            initial_learning_rate: 0.0008,
            exploration_rates: &[0.0, 0.0, 0.0, 0.0, 0.003, 0.01, 0.03, 0.1],
        },
        _ => TrainingConfig {
            hidden_unit_count: 0,
            round_count: 4_000,
            initial_learning_rate: 0.001,
            exploration_rates: &[0.05, 0.15, 0.25, 0.4],
        },
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let selected_rules: Option<Rules> = env::args().nth(1).map(|name| name.parse()).transpose()?;
    for rules in Rules::ALL {
        let name = rules.to_string().to_lowercase();
        if selected_rules.is_none_or(|selected_rules| selected_rules == rules) {
            fs::write(
                format!("{}/src/advisor/weights/{name}.bin", env!("CARGO_MANIFEST_DIR")),
                train_network(rules),
            )?;
        }
    }
    Ok(())
}

fn train_network(rules: Rules) -> Vec<u8> {
    let config = create_config(rules);
    let exploration_rates = config.exploration_rates.iter().cycle();
    let mut agents: Vec<_> = (0..AGENT_COUNT)
        .zip(exploration_rates)
        .map(|(seed, &exploration_rate)| create_agent(rules, seed, exploration_rate))
        .collect();
    let mut trainer = Trainer::new(count_features(rules), config.hidden_unit_count);
    for round in 0..config.round_count {
        let weights = trainer.encode_weights();
        let learning_rate =
            config.initial_learning_rate * (1.0 - round as f32 / config.round_count as f32);
        let samples = collect_samples(&mut agents, Network::new(rules, &weights), || {
            trainer.train_round(learning_rate)
        });
        trainer.add_samples(samples);
        if (round + 1) % (config.round_count / REPORT_COUNT) == 0 {
            let loss_count: u32 = agents.iter_mut().map(|agent| agent.take_loss_count()).sum();
            eprintln!(
                "{rules}: round {} of {}, {loss_count} games lost since the last report",
                round + 1,
                config.round_count
            );
        }
    }
    trainer.encode_weights()
}

/// Returns one sample from each of `agents`, in order. The calling thread runs `concurrent_task`
/// and then works as one of the worker threads.
fn collect_samples(
    agents: &mut [Box<dyn SelfPlayAgent>],
    network: Network,
    concurrent_task: impl FnOnce(),
) -> Vec<TrainingSample> {
    let mut samples = vec![TrainingSample::default(); agents.len()];
    let jobs = Mutex::new(agents.iter_mut().zip(&mut samples));
    let take_next_job = || jobs.lock().unwrap().next();
    let run_worker = || {
        while let Some((agent, sample)) = take_next_job() {
            *sample = agent.generate_sample(&network);
        }
    };
    thread::scope(|scope| {
        for _ in 1..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(run_worker);
        }
        concurrent_task();
        run_worker();
    });
    samples
}
