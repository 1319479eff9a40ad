use std::fs;
use std::path::PathBuf;

use proptest::prelude::*;
use tempfile::TempDir;

use super::document::{Document, to_text};
use super::file::Loaded;
use super::{Settings, SettingsFile};
use crate::app::driving::Steering;
use crate::app::quality::QualitySetting;
use shunt_game::replication::Method;
use shunt_game::{Body, MatchMode};
use shunt_sim::{Kind, Level, MapId};

const RELEASED: &str = include_str!("fixtures/written-by-0.1.0.toml");

struct Folder(TempDir);

impl Folder {
    fn with(content: impl AsRef<[u8]>) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::write(folder.path("settings.toml"), content).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Loads, changes and saves as the game does. Returns what was loaded, and any notice.
    fn play(&self, change: impl FnOnce(&mut Settings)) -> (Settings, Option<String>) {
        let Loaded { mut file, settings, notice } =
            SettingsFile::load(&self.path("settings.toml"), Settings::default());
        let mut changed = settings.clone();
        change(&mut changed);
        file.save(&changed).unwrap();
        (settings, notice.map(|(_, text)| text))
    }

    fn open(&self) -> (Settings, Option<String>) {
        self.play(|_| {})
    }
}

fn released() -> Settings {
    Settings {
        name: "Дима \"王\"".into(),
        colour: 11,
        vehicle: Kind::Bike,
        mode: MatchMode::Derby,
        host_mode: MatchMode::Cup,
        map: MapId::Island,
        laps: 3,
        bots: 3,
        level: Level::Normal,
        steering: Steering::Wheel,
        auto_accelerate: true,
        sound: false,
        vibration: false,
        frame_cap: 30,
        quality: QualitySetting::Auto,
        method: Method::Hybrid,
        overlay: true,
        graphs: true,
        record: false,
        last_address: "192.168.1.20:47801".into(),
        welcomed: false,
        best_laps_ms: [("island-car".into(), 41_250), ("island-drone".into(), 38_020)].into(),
        ..Settings::default()
    }
}

#[test]
fn the_tally_joins_a_released_file_and_one_bad_count_costs_only_itself() {
    let folder = Folder::with(RELEASED);
    let win = |it: &mut Settings| {
        it.tally = [("cup".into(), 1), ("race".into(), 7)].into();
        (it.body, it.tallied_rounds) = (Body::Royal, vec!["1f-5-0".into()]);
    };
    folder.play(win);
    let mut expected = released();
    win(&mut expected);
    assert_eq!(folder.open(), (expected.clone(), None));
    assert_eq!(expected.profile().look.body, Body::Royal);

    let (settings, notice) =
        Folder::with(folder.text("settings.toml").replace("cup = 1", "cup = -1")).open();
    assert_eq!(settings.tally, [("race".into(), 7)].into());
    assert!(notice.unwrap().contains("cup = -1") && settings.profile().look.body == Body::Stock);
}

#[test]
fn the_file_of_the_first_release_opens_whole_and_is_not_touched() {
    let folder = Folder::with(RELEASED);
    assert_eq!(folder.open(), (released(), None));
    assert_eq!(folder.text("settings.toml"), RELEASED);
}

#[test]
fn no_file_is_no_error_and_what_is_saved_comes_back() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let chosen = Settings { name: "TRUE".into(), quality: QualitySetting::Low, ..released() };
    assert_eq!(folder.play(|settings| *settings = chosen.clone()), (Settings::default(), None));
    assert_eq!(folder.open(), (chosen, None));
}

#[test]
fn one_bad_value_resets_itself_alone_and_is_named_once() {
    let content = include_str!("fixtures/one-bad-value.toml");
    let folder = Folder::with(content);
    let (settings, notice) = folder.open();
    let best_laps_ms = [("island-car".into(), 41_250)].into();
    let expected = Settings {
        name: "Ann".into(),
        steering: Steering::Wheel,
        best_laps_ms,
        ..Settings::default()
    };
    assert_eq!(settings, expected);
    assert!(notice.unwrap().starts_with("Shunt cannot use “frame_cap = 120”. "));
    assert_eq!(folder.text("settings.damaged-1.toml"), content);
    assert_eq!(folder.open(), (expected, None));
}

#[test]
fn any_kind_of_bad_value_under_any_key_costs_only_that_key() {
    for line in RELEASED.lines().filter(|line| line.contains('=')) {
        let (key, _) = line.split_once(" = ").unwrap();
        let (without, _) = Folder::with(RELEASED.replace(line, "")).open();
        let mut values = vec!["[1]", "1.5", "", "\"unclosed", "[", "{"];
        if !["name", "last_address"].contains(&key) {
            values.extend(
                ["-1", "99999999999", "tank", "'tank'"]
                    .iter()
                    .filter(|it| key != "format" || it.len() < 9),
            );
        }
        for value in values {
            let (settings, notice) =
                Folder::with(RELEASED.replace(line, &format!("{key} = {value}"))).open();
            assert_eq!(settings, without, "{key} = {value}");
            assert!(notice.is_some_and(|text| text.contains(key)), "{key} = {value}");
        }
    }
}

#[test]
fn an_edited_file_reads_like_a_clean_one() {
    let shouted = RELEASED.to_uppercase().replace("ДИМА", "Дима");
    let utf16 = format!("\u{feff}{RELEASED}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [Vec<u8>; 5] = [
        format!("\u{feff}{}", RELEASED.replace('\n', "\r\n\r\n")).into(),
        shouted.into(),
        RELEASED.replace("\"bike\"", "Bike # fast").replace("= 30", "= '30'").into(),
        RELEASED.replace("format = 1", "").into(),
        utf16,
    ];
    for variant in variants {
        assert_eq!(Folder::with(variant).open(), (released(), None));
    }
}

#[test]
fn unknown_keys_survive_a_save() {
    let folder = Folder::with(format!("Siren = 'Loud'\n{RELEASED}\n[garage]\ncars = [1, 2]\n"));
    assert_eq!(folder.play(|settings| settings.sound = true), (released(), None));
    let saved: toml::Table = folder.text("settings.toml").parse().unwrap();
    assert_eq!(saved["Siren"].as_str(), Some("Loud"));
    assert_eq!(saved["garage"]["cars"].to_string(), "[1, 2]");
    assert_eq!(saved["sound"].as_bool(), Some(true));
}

#[test]
fn comments_survive_a_save() {
    let folder = Folder::with(
        "# Mine\n\nSound = true # at night\nvehicle = Bike # fast\nlaps = 99 # too many\nwhat? # odd\n\
         # Records\n[best_laps_ms] # in ms\nisland-car = 50000 # wet\n# The end",
    );
    let (mut changed, _) = folder.play(|settings| {
        settings.sound = false;
        settings.best_laps_ms.insert("island-car".into(), 41_250);
    });
    let saved = folder.text("settings.toml");
    for kept in [
        "# Mine\n\nSound = false # at night\nvehicle = \"bike\" # fast\nlaps = 3 # too many\n",
        "# what? # odd\n# Records\n[best_laps_ms] # in ms\nisland-car = 41250 # wet\n",
        "# The end",
    ] {
        assert!(saved.contains(kept), "{saved}");
    }
    (changed.sound, changed.best_laps_ms) = (false, [("island-car".into(), 41_250)].into());
    assert_eq!(folder.open(), (changed, None));
}

#[test]
fn a_newer_file_is_read_and_never_written() {
    let content = "format = 2\nname = 'Ann'\nsteering = { kind = 'yoke' }\n";
    let folder = Folder::with(content);
    let (settings, notice) = folder.play(|settings| settings.steering = Steering::Tilt);
    assert_eq!(settings.name, "Ann");
    assert!(notice.unwrap().contains("format 2"));
    assert_eq!(folder.open(), (Settings { steering: Steering::Tilt, ..settings }, None));
    assert_eq!(folder.text("settings.toml"), content);
}

#[test]
fn every_unusable_file_is_kept_aside_with_its_cause() {
    let folder = Folder::with("");
    let prose = "Not settings at all.\n".repeat(50);
    let cases: [(&[u8], &str); 3] = [
        (prose.as_bytes(), "line 1"),
        (b"name = 'Zo\xeb'", "UTF-8"),
        (&[b' '; 70_000], "over 65536 bytes"),
    ];
    for (number, (content, cause)) in (1..).zip(cases) {
        fs::write(folder.path("settings.toml"), content).unwrap();
        let notice = folder.open().1.unwrap();
        assert!(notice.contains(cause), "{notice}");
        assert_eq!(
            fs::read(folder.path(&format!("settings.damaged-{number}.toml"))).unwrap(),
            content
        );
    }
}

#[test]
fn a_failed_save_is_reported_once() {
    let folder = Folder(tempfile::tempdir().unwrap());
    let Loaded { mut file, .. } =
        SettingsFile::load(&folder.path("data/settings.toml"), released());
    fs::write(folder.path("data"), "in the way").unwrap();
    assert!(file.save(&released()).unwrap_err().starts_with("Cannot write"));
    assert_eq!(file.save(&Settings::default()), Ok(()));
}

proptest! {
    #[test]
    fn a_spliced_file_is_refused_or_gives_settings_that_survive_a_save(
        at in 0..RELEASED.chars().count(),
        junk in r#"[\[\]{}"'=#.,\n\r a1-]{1,6}|\PC{1,6}"#,
    ) {
        let text: String = RELEASED.chars().take(at).chain(junk.chars()).chain(RELEASED.chars().skip(at)).collect();
        if let Ok(Document { settings, text, .. }) = Document::parse(&text, &Settings::default()) {
            prop_assert!([30, 60].contains(&settings.frame_cap) && settings.name.chars().count() <= 16);
            let again = Document::parse(&to_text(&settings, &text), &Settings::default()).unwrap();
            prop_assert_eq!(to_text(&settings, &again.text), again.text);
            prop_assert_eq!((again.settings, again.rejected), (settings, Vec::new()));
        }
    }
}
