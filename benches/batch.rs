//! Benchmarks the `tetris` process on each input class, with `md5sum` as a baseline. Each `PROGRAM`
//! is another evaluator that reads stdin; it is timed only if its output matches that of `tetris`.
//!
//!     cargo bench --bench batch -- [PROGRAM]...

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use tetris::batch::{Generator, Style};

const TETRIS_PATH: &str = env!("CARGO_BIN_EXE_tetris");
const RUN_COUNT: usize = 7;
const SEED: u64 = 7;

/// The number of pieces per line.
enum LineLength {
    Exactly(usize),
    UpTo(usize),
}

fn generate_input(style: Style, line_count: usize, length: &LineLength) -> String {
    let mut generator = Generator::new(SEED, style);
    let mut text = String::new();
    for _ in 0..line_count {
        let piece_count = match *length {
            LineLength::Exactly(piece_count) => piece_count,
            LineLength::UpTo(max_length) => generator.generate_length(max_length),
        };
        text += &format!("{}\n", generator.sequence(piece_count).unwrap());
    }
    text
}

/// Returns `line_count` lines of 2 to 16 groups of Q and I pieces. Each group fills two rows, and
/// up to 4 trailing entries are removed from each line.
fn generate_row_pair_input(line_count: usize) -> String {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(SEED);
    let mut text = String::new();
    for _ in 0..line_count {
        let mut entries = Vec::new();
        for _ in 0..rng.random_range(2..=16) {
            let row_pair_start = entries.len();
            let mut column = 0;
            while column < 10 {
                if column <= 6 && rng.random() {
                    entries.extend([format!("I{column}"), format!("I{column}")]);
                    column += 4;
                } else {
                    entries.push(format!("Q{column}"));
                    column += 2;
                }
            }
            entries[row_pair_start..].shuffle(&mut rng);
        }
        entries.truncate(entries.len() - rng.random_range(0..=4));
        text += &format!("{}\n", entries.join(","));
    }
    text
}

/// Returns one line that builds a stack of `row_count` rows beside a well, followed by `pattern`
/// repeated `repeat_count` times.
fn generate_tall_stack_input(row_count: usize, pattern: &str, repeat_count: usize) -> String {
    format!("{}{}Q0\n", "I0,I4,".repeat(row_count), pattern.repeat(repeat_count))
}

/// Returns the minimum duration of `RUN_COUNT` runs of `command` with `input_path` on stdin, or
/// `None` if a run fails.
fn measure_min_time(command: &[&str], input_path: &Path) -> Option<Duration> {
    let mut min_duration = Duration::MAX;
    for _ in 0..RUN_COUNT {
        let mut process = Command::new(command[0]);
        process
            .args(&command[1..])
            .stdin(File::open(input_path).unwrap())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        let start = Instant::now();
        if !process.status().ok()?.success() {
            return None;
        }
        min_duration = min_duration.min(start.elapsed());
    }
    Some(min_duration)
}

fn capture_stdout(program: &str, input_path: &Path) -> Vec<u8> {
    Command::new(program).stdin(File::open(input_path).unwrap()).output().unwrap().stdout
}

/// Returns the peak resident set size of `tetris` on 1 GiB of repeated `pattern` from a pipe, or
/// `None` if `/proc` does not report it.
fn measure_peak_memory(pattern: &str) -> Option<String> {
    let mut child =
        Command::new(TETRIS_PATH).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    let input_chunk = pattern.repeat((1 << 20) / pattern.len());
    for _ in 0..1024 {
        child.stdin.as_ref().unwrap().write_all(input_chunk.as_bytes()).unwrap();
    }
    let status = fs::read_to_string(format!("/proc/{}/status", child.id()));
    assert!(child.wait().unwrap().success());
    status.ok()?.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))
}

fn main() {
    let other_programs: Vec<_> =
        std::env::args().skip(1).filter(|arg| !arg.starts_with('-')).collect();
    println!("ns a piece      --jobs 1 all cores    md5sum {}", other_programs.join(" "));

    let file = tempfile::NamedTempFile::new().unwrap();
    let run_benchmark = |name: &str, text: &str| {
        fs::write(&file, text).unwrap();
        let piece_count = text.bytes().filter(u8::is_ascii_digit).count() as f64;
        print!("{name:14}");
        let print_time = |command: &[&str]| match measure_min_time(command, file.path()) {
            Some(duration) => print!(" {:9.2}", duration.as_nanos() as f64 / piece_count),
            None => print!("     fails"),
        };
        print_time(&[TETRIS_PATH, "--jobs", "1"]);
        print_time(&[TETRIS_PATH]);
        print_time(&["md5sum"]);
        for program in &other_programs {
            if capture_stdout(program, file.path()) == capture_stdout(TETRIS_PATH, file.path()) {
                print_time(&[program]);
            } else {
                print!("     wrong");
            }
        }
        println!();
    };
    let short_input = generate_input(Style::Random, 1_000_000, &LineLength::UpTo(20));
    run_benchmark("short", &short_input);
    run_benchmark("short, CRLF", &short_input.replace('\n', "\r\n"));
    run_benchmark("short, spaces", &short_input.replace(',', ", "));
    run_benchmark("long", &generate_input(Style::Random, 100_000, &LineLength::Exactly(100)));
    run_benchmark("gen", &generate_input(Style::Clearing, 330_000, &LineLength::UpTo(60)));
    run_benchmark("bands", &generate_row_pair_input(200_000));
    run_benchmark("one line", &generate_input(Style::Random, 1, &LineLength::Exactly(10_000_000)));
    for (size_label, row_count) in [("1x", 1_000_000), ("10x", 10_000_000)] {
        run_benchmark(
            &format!("well {size_label}"),
            &generate_tall_stack_input(row_count, "Q8,", row_count / 2),
        );
        run_benchmark(
            &format!("cap {size_label}"),
            &generate_tall_stack_input(row_count, "I6,I0,Q4,I6,I0,", row_count),
        );
        run_benchmark(
            &format!("mixed {size_label}"),
            &generate_tall_stack_input(row_count, "I6,I0,Q4,I6,I0,Q8,", row_count / 4),
        );
    }

    fs::write(&file, "I0,I4,Q8\n").unwrap();
    let measure_command = |command: &[&str]| measure_min_time(command, file.path()).unwrap();
    println!(
        "one small line: {:.2?}; cat: {:.2?}",
        measure_command(&[TETRIS_PATH]),
        measure_command(&["cat"])
    );
    for line_count in ["100000", "1000000"] {
        let arguments = ["gen", "--seed", "1", "--lines", line_count];
        let byte_count = Command::new(TETRIS_PATH).args(arguments).output().unwrap().stdout.len();
        let duration = measure_command(&[&[TETRIS_PATH], &arguments[..]].concat());
        println!(
            "gen, {line_count} lines: {:.0} MB/s",
            byte_count as f64 / 1e6 / duration.as_secs_f64()
        );
    }
    println!(
        "check of tetris itself: {:.2?}",
        measure_command(&[TETRIS_PATH, "check", TETRIS_PATH])
    );
    let memory_cases = [
        ("many lines", "T1,Z3,I4\n"),
        ("one low line", "I0,I4,I0,I4,Q8,"),
        ("one line of Q0", "Q0,"),
    ];
    for (name, pattern) in memory_cases {
        println!(
            "memory for 1 GiB as {name}: {}",
            measure_peak_memory(pattern).unwrap_or("unknown".into())
        );
    }
}
