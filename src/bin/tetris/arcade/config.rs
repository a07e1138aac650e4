//! Arcade options, and the TOML file that configures key bindings and auto-shift timing.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, anyhow};
use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use tetris::Setup;
use tetris::frontend::ColorMode;
use tetris::text::{EscapedText, QuotedText, join_items, split_lines};
use toml::Spanned;

use super::auto_shift::AutoShiftConfig;
use super::bindings::KeyBindings;
use crate::files::{self, format_path};
use crate::game_number;
use crate::store::Settings;
use crate::terminal::keyboard::Key;

const MAX_FILE_MIB: u64 = 1;

#[derive(Debug, Clone)]
pub struct ArcadeOptions {
    /// The seed for every game, or `None` to generate a new seed per game.
    pub seed: Option<u64>,
    pub auto_shift: AutoShiftConfig,
    pub bindings: KeyBindings,
    pub color_mode: ColorMode,
}

impl ArcadeOptions {
    pub fn new(color_mode: ColorMode) -> Self {
        Self {
            seed: None,
            auto_shift: AutoShiftConfig::default(),
            bindings: KeyBindings::default(),
            color_mode,
        }
    }

    /// Applies the config file at `path`, if it exists.
    pub fn load_file(&mut self, path: &Path) -> anyhow::Result<()> {
        let text = match files::read_regular_file(path, MAX_FILE_MIB) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            result => result.with_context(|| format!("cannot read {}", format_path(path)))?,
        };
        // TOML accepts only LF and CRLF. Normalize so that a lone CR works as in other input files.
        let text = join_items(split_lines(&text), "\n");
        self.apply_config(&text).map_err(|ConfigError { offset, cause }| {
            let line_number = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
            anyhow!("{}:{line_number}: {cause}", format_path(path))
        })
    }

    fn apply_config(&mut self, text: &str) -> Result<(), ConfigError> {
        let config: ConfigFile = toml::from_str(text).map_err(|error| ConfigError {
            offset: error.span().unwrap_or_default().start,
            cause: EscapedText(error.message()).to_string(),
        })?;
        let to_duration = |Milliseconds::Integer(count)| Duration::from_millis(count.into());
        self.auto_shift.das = config.das.map_or(self.auto_shift.das, to_duration);
        self.auto_shift.arr = config.arr.map_or(self.auto_shift.arr, to_duration);

        let mut entries = Vec::from_iter(config.keys);
        entries.sort_by_key(|(name, _)| name.span().start);
        let mut assigned_keys: Vec<(Key, &str)> = Vec::new();
        for (name, KeyList(keys)) in &entries {
            let create_error = |cause| ConfigError { offset: name.span().start, cause };
            let control = self.bindings.find_by_name(name.get_ref()).map_err(create_error)?;
            for &key in keys {
                if let Some((_, owner)) =
                    assigned_keys.iter().find(|(assigned, _)| *assigned == key)
                {
                    let key_name = key.to_string();
                    return Err(create_error(format!(
                        "{} is already the key for `{owner}`",
                        QuotedText(&key_name)
                    )));
                }
                assigned_keys.push((key, name.get_ref()));
            }
            self.bindings.rebind_keys(control, keys);
        }
        Ok(())
    }

    pub fn create_setup(&self, settings: Settings) -> Setup {
        let Settings { mode, level, progression, .. } = settings;
        let seed = self.seed.unwrap_or_else(game_number::generate_seed);
        Setup::arcade(seed, mode, level).with_level_progression(progression)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    das: Option<Milliseconds>,
    arr: Option<Milliseconds>,
    #[serde(default)]
    keys: BTreeMap<Spanned<String>, KeyList>,
}

/// A duration in milliseconds. This is an untagged enum only so that serde's `expecting` attribute
/// can set the error message.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected an integer number of milliseconds, from 0 to 65535")]
enum Milliseconds {
    Integer(u16),
}

struct ConfigError {
    /// The byte offset of the error in the file's text.
    offset: usize,
    cause: String,
}

/// One key, or an array of keys. An untagged enum would lose the cause and the span of an error.
struct KeyList(Vec<Key>);

impl<'de> Deserialize<'de> for KeyList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(KeyListVisitor).map(Self)
    }
}

struct KeyListVisitor;

impl<'de> Visitor<'de> for KeyListVisitor {
    type Value = Vec<Key>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a quoted key, as in "a" or ["a", "Left"]"#)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<Key>, E> {
        Ok(vec![text.parse().map_err(E::custom)?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<Key>, A::Error> {
        let lists = Vec::<KeyList>::deserialize(SeqAccessDeserializer::new(items))?;
        Ok(lists.into_iter().flat_map(|list| list.0).collect())
    }
}
