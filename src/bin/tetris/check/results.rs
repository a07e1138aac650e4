//! The number of sequences with each outcome, by category.

use std::collections::BTreeMap;

use super::coverage::CaseCategory;

/// The outcome of checking one sequence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SequenceOutcome {
    Correct,
    Incorrect,
    Crashed,
    /// The output has no identifiable height for the sequence.
    Unreadable,
    TooSlow,
    /// The sequence was skipped because the retry time limit was exceeded.
    Skipped,
}

#[derive(Debug, Default)]
pub struct OutcomeCounts(pub BTreeMap<(SequenceOutcome, CaseCategory), usize>);

impl OutcomeCounts {
    pub fn add_outcome(&mut self, outcome: SequenceOutcome, category: CaseCategory) {
        *self.0.entry((outcome, category)).or_default() += 1;
    }

    /// Returns the number of sequences whose outcome and category satisfy `predicate`.
    pub fn count_matching_sequences(
        &self,
        predicate: impl Fn(SequenceOutcome, CaseCategory) -> bool,
    ) -> usize {
        let matching =
            self.0.iter().filter(|&(&(outcome, category), _)| predicate(outcome, category));
        matching.map(|(_, count)| count).sum()
    }

    pub fn count_outcome(&self, outcome: SequenceOutcome) -> usize {
        self.count_matching_sequences(|other, _| other == outcome)
    }

    pub fn total_count(&self) -> usize {
        self.0.values().sum()
    }
}
