//! The player's choices, and the file that keeps them.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::driving::Steering;
use crate::live::{Launch, Role};
use crate::net::{MatchMode, Profile};
use crate::platform;
use crate::replication::Method;
use crate::sim::Kind;

const FORMAT: u32 = 1;
const LARGEST_FILE_BYTES: u64 = 64 * 1024;

/// A key that the file lacks takes its default, so adding one needs no new format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    format: u32,
    pub name: String,
    pub colour: u8,
    pub vehicle: Kind,
    pub mode: MatchMode,
    pub steering: Steering,
    pub auto_accelerate: bool,
    pub sound: bool,
    pub vibration: bool,
    /// 30 or 60 frames a second.
    pub frame_cap: u8,
    pub method: Method,
    pub overlay: bool,
    /// Live graphs in place of the minimap.
    pub graphs: bool,
    /// Save a recording of each match.
    pub record: bool,
    pub last_address: String,
    /// By map and vehicle, such as `island-car`.
    pub best_laps_ms: BTreeMap<String, u32>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: FORMAT,
            name: "Driver".into(),
            colour: 0,
            vehicle: Kind::Car,
            mode: MatchMode::Race,
            steering: Steering::Buttons,
            auto_accelerate: false,
            sound: true,
            vibration: true,
            frame_cap: 60,
            method: Method::default(),
            overlay: false,
            graphs: false,
            record: true,
            last_address: String::new(),
            best_laps_ms: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// Defaults, with a name and a colour that friends are unlikely to share.
    pub(crate) fn for_new_player(random: u32) -> Self {
        let (name, colour) = (format!("Driver {}", 10 + random % 90), (random >> 16) as u8 % 8);
        Self { name, colour, ..Self::default() }
    }

    /// `None` when there is no file. One that cannot be used is renamed, and the error says so.
    pub(crate) fn load(path: &Path) -> Result<Option<Self>, String> {
        let mut text = String::new();
        let read = File::open(path)
            .and_then(|file| file.take(LARGEST_FILE_BYTES + 1).read_to_string(&mut text));
        let cause = match read.map(|_| Self::parse(&text)) {
            Ok(Ok(settings)) => return Ok(Some(settings)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => error.to_string(),
            Ok(Err(cause)) => cause,
        };
        let mut names = (1..).map(|number| path.with_extension(format!("damaged-{number}.toml")));
        let aside = names.find(|name| !name.exists()).unwrap_or_default();
        Err(match fs::rename(path, &aside) {
            Ok(()) => format!(
                "Cannot read the settings: {cause}. The file is kept as {}.",
                aside.display()
            ),
            Err(_) => format!("Cannot read the settings in {}: {cause}.", path.display()),
        })
    }

    fn parse(text: &str) -> Result<Self, String> {
        if text.len() as u64 > LARGEST_FILE_BYTES {
            return Err(format!("the file is over {LARGEST_FILE_BYTES} bytes"));
        }
        let text = text.trim_start_matches('\u{feff}');
        let located = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            format!("line {}: {}", before.matches('\n').count() + 1, error.message().trim())
        };
        // The version comes first, because another one's keys may mean anything.
        let table: toml::Table = toml::from_str(text).map_err(located)?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(format) if format == i64::from(FORMAT) => {}
            Some(format) => {
                return Err(format!("it has format {format}, and this game reads {FORMAT}"));
            }
            None => return Err("it has no format number".into()),
        }
        let settings: Self = toml::from_str(text).map_err(located)?;
        if ![30, 60].contains(&settings.frame_cap) {
            return Err(format!("frame_cap is {}, not 30 or 60", settings.frame_cap));
        }
        let Profile { name, colour, .. } = settings.profile();
        Ok(Self { name, colour, ..settings })
    }

    pub(crate) fn save(&self, path: &Path) -> io::Result<()> {
        platform::write_atomically(
            path,
            toml::to_string(self).map_err(io::Error::other)?.as_bytes(),
        )
    }

    pub(crate) fn profile(&self) -> Profile {
        Profile::new(&self.name, self.colour, self.vehicle)
    }

    pub(crate) fn launch(&self, role: Role) -> Launch {
        let (profile, mode, method) = (self.profile(), self.mode, self.method);
        Launch {
            role,
            profile,
            mode,
            method,
            keeps_recording: self.record,
            is_from_menu: true,
            ..Launch::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn saved_settings_come_back_and_no_file_is_no_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        assert_eq!(Settings::load(&path), Ok(None));
        let (name, vehicle) = ("Дима \"王\" \\".into(), Kind::Drone);
        let settings = Settings {
            name,
            vehicle,
            steering: Steering::Tilt,
            best_laps_ms: [("island-car".into(), 41_250)].into(),
            ..Settings::default()
        };
        settings.save(&path).unwrap();
        assert_eq!(Settings::load(&path), Ok(Some(settings)));
    }

    #[test]
    fn an_edited_file_reads_like_a_clean_one() {
        let settings = Settings::parse("\u{feff}format = 1\r\n\r\nframe_cap = 30\r\nlater = 1\r\n");
        assert_eq!(settings, Ok(Settings { frame_cap: 30, ..Settings::default() }));
    }

    #[test]
    fn every_unusable_file_is_kept_aside_with_its_cause() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        let cases: [(&[u8], &str); 6] = [
            (b"format = 1\nvehicle = 'tank'", "line 2"),
            (b"format = 2\nname = 5", "format 2"),
            (b"format = 1\nframe_cap = 0", "not 30 or 60"),
            (b"", "no format"),
            (b"\xff\xfe", "UTF-8"),
            (&[b' '; 70_000], "over 65536 bytes"),
        ];
        for (number, (content, cause)) in (1..).zip(cases) {
            fs::write(&path, content).unwrap();
            let error = Settings::load(&path).unwrap_err();
            assert!(error.contains(cause), "{error}");
            let aside = folder.path().join(format!("settings.damaged-{number}.toml"));
            assert_eq!(fs::read(aside).unwrap(), content);
            assert!(!path.exists());
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(200)
        })]

        #[test]
        fn a_spliced_file_is_refused_or_usable(at in 0usize..150, junk in "\\PC{0,6}") {
            let mut text = toml::to_string(&Settings::default()).unwrap();
            text.insert_str(at.min(text.len()), &junk);
            if let Ok(settings) = Settings::parse(&text) {
                prop_assert!(settings.frame_cap >= 30 && settings.name.chars().count() <= 16);
            }
        }
    }
}
