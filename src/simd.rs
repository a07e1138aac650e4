//! Selects the SIMD instruction set at run time, so that the binary is portable.

use fearless_simd::Level;

/// Returns the highest SIMD level that the CPU supports.
#[inline]
pub fn detect_level() -> Level {
    #[cfg(test)]
    if let Some(level) = tests::LEVEL_OVERRIDE.get() {
        return level;
    }
    Level::new()
}

#[cfg(test)]
pub mod tests {
    use std::cell::Cell;

    use fearless_simd::Level;

    thread_local! {
        pub static LEVEL_OVERRIDE: Cell<Option<Level>> = const { Cell::new(None) };
    }

    /// Asserts that `compute_result` returns the same value at every SIMD level that the CPU
    /// supports. The level override applies only to the calling thread.
    pub fn assert_same_at_every_level<T: PartialEq>(compute_result: impl Fn() -> T) {
        let expected = compute_result();
        for level in list_lower_levels() {
            LEVEL_OVERRIDE.set(Some(level));
            assert!(compute_result() == expected, "results differ: {level:?}, {:?}", Level::new());
        }
        LEVEL_OVERRIDE.set(None);
    }

    #[cfg(target_arch = "x86_64")]
    fn list_lower_levels() -> Vec<Level> {
        let best_level = Level::new();
        let levels = [
            Some(Level::baseline()),
            best_level.as_sse4_2().map(Level::Sse4_2),
            best_level.as_avx2().map(Level::Avx2),
        ];
        levels.into_iter().flatten().collect()
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn list_lower_levels() -> Vec<Level> {
        vec![Level::baseline()]
    }
}
