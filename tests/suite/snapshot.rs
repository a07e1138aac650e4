//! Snapshot assertions and the location of the snapshot files.

/// Asserts that `text` matches `snapshots/DIRECTORY/NAME.snap`, where `path` is `DIRECTORY/NAME`.
#[track_caller]
pub fn assert_snapshot(path: &str, text: impl std::fmt::Display) {
    let (directory, name) = path.split_once('/').expect("`path` should be DIRECTORY/NAME");
    create_snapshot_settings(directory).bind(|| insta::assert_snapshot!(name, text.to_string()));
}

pub fn create_snapshot_settings(directory: &str) -> insta::Settings {
    let mut settings = insta::Settings::new();
    settings.set_snapshot_path(format!("{}/snapshots/{directory}", env!("CARGO_MANIFEST_DIR")));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings
}
