//! The match that a player is in, kept on disk so that the launch after a kill can rejoin it.

use std::fs::{self, File};
use std::io::{self, Read};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::identity::file_stem;
use super::{Launch, Role};
use shunt_net::{MAX_PLAYERS, clean_name};
use shunt_platform as platform;

const FORMAT: u32 = 1;
const MAX_FILE_BYTES: u64 = 4096;
/// By then the others have very likely stopped. It is counted from the file's modification time.
const STALE_AFTER: Duration = Duration::from_secs(30 * 60);
const UPDATE_EVERY_S: f64 = 0.5;
const TOUCH_EVERY_S: f64 = 60.0;

/// A match with people on other devices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LastMatch {
    format: u32,
    /// Signed, as TOML's integers are.
    id: i64,
    /// The name of the lowest-numbered other person.
    pub with: String,
    /// Where the others were. There is at least one.
    pub(super) addresses: Vec<SocketAddr>,
}

impl LastMatch {
    /// The match that the player of this launch was in, unless it left, or that was long ago.
    pub(crate) fn load(launch: &Launch) -> Option<Self> {
        Self::load_from(&platform::data_dir(), launch)
    }

    pub(super) fn load_from(data_dir: &Path, launch: &Launch) -> Option<Self> {
        let (file, mut bytes) = (File::open(path(data_dir, launch)).ok()?, Vec::new());
        let age = file.metadata().and_then(|about| about.modified()).ok()?.elapsed();
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
        let last: Self = toml::from_slice(&bytes).ok()?;
        let is_usable = last.format == FORMAT
            && (1..usize::from(MAX_PLAYERS)).contains(&last.addresses.len())
            && age.unwrap_or_default() < STALE_AFTER;
        is_usable.then(|| Self { with: clean_name(&last.with), ..last })
    }

    /// Turns any launch into one that joins this match.
    pub(crate) fn rejoin(self, launch: Launch) -> Launch {
        Launch { role: Role::Join(self.addresses[0]), rejoins: Some(self), ..launch }
    }

    pub(super) fn of(game: &Game) -> Option<Self> {
        let mut people: Vec<_> = game.remote_links().filter(|link| !link.seat.is_bot).collect();
        people.sort_by_key(|link| (link.relayed_by().is_some(), link.seat.number));
        people.truncate(usize::from(MAX_PLAYERS) - 1);
        Some(Self {
            format: FORMAT,
            id: game.device.peer()?.session().match_id().cast_signed(),
            with: people.first()?.seat.profile.name.clone(),
            addresses: people.iter().map(|link| link.address).collect(),
        })
    }

    pub(super) fn id(&self) -> u64 {
        self.id.cast_unsigned()
    }
}

fn path(data_dir: &Path, launch: &Launch) -> PathBuf {
    data_dir.join("rejoin").join(format!("{}.toml", file_stem(launch.identity_name())))
}

/// Keeps the file true while a match runs.
pub(super) struct RejoinFile {
    path: PathBuf,
    /// `None` until the player is admitted: a join that fails leaves the earlier match on offer.
    saved: Option<Option<LastMatch>>,
    updated_at: f64,
    touched_at: f64,
}

impl RejoinFile {
    pub(super) fn new(data_dir: &Path, launch: &Launch) -> Self {
        let path = path(data_dir, launch);
        Self { path, saved: None, updated_at: f64::NEG_INFINITY, touched_at: 0.0 }
    }

    pub(super) fn update(&mut self, game: &Game, now: f64) {
        if game.view().is_none() || now - self.updated_at < UPDATE_EVERY_S {
            return;
        }
        self.updated_at = now;
        if let Err(error) = self.save(LastMatch::of(game), now) {
            log::warn!("cannot write {}, for rejoining: {error}", self.path.display());
        }
    }

    /// Writing waits for the disk, so it is done only when the players or their addresses change.
    fn save(&mut self, present: Option<LastMatch>, now: f64) -> io::Result<()> {
        let has_changed = self.saved.replace(present.clone()).as_ref() != Some(&present);
        match present {
            None if has_changed => self.remove(),
            Some(last) if has_changed => {
                let text = toml::to_string(&last).map_err(io::Error::other)?;
                platform::write_atomically(&self.path, text.as_bytes())?;
            }
            Some(_) if now - self.touched_at > TOUCH_EVERY_S => {
                self.touched_at = now;
                File::options().write(true).open(&self.path)?.set_modified(SystemTime::now())?;
            }
            _ => {}
        }
        Ok(())
    }

    pub(super) fn remove(&self) {
        // If it is there and stays, it goes stale.
        _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT_1: &str = "format = 1\nid = -2\nwith = 'Ann'\naddresses = ['[fe80::1%3]:47800']\n";

    fn load(text: &str, age: Duration) -> Option<LastMatch> {
        let (folder, launch) = (tempfile::tempdir().unwrap(), Launch::default());
        let path = path(folder.path(), &launch);
        platform::write_atomically(&path, text.as_bytes()).unwrap();
        let file = File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::now() - age).unwrap();
        LastMatch::load_from(folder.path(), &launch)
    }

    #[test]
    fn format_1_is_offered_until_it_is_stale() {
        let last = load(FORMAT_1, STALE_AFTER / 2).unwrap();
        assert_eq!((last.id(), &*last.with), (u64::MAX - 1, "Ann"));
        let role = last.rejoin(Launch::default()).role;
        assert_eq!(role, Role::Join("[fe80::1%3]:47800".parse().unwrap()));
        assert_eq!(load(FORMAT_1, STALE_AFTER * 2), None);
    }

    #[test]
    fn a_damaged_or_newer_file_offers_nothing() {
        for (good, bad) in [("format = 1", "format = 2"), ("'[fe80::1%3]:47800'", ""), ("]\n", "")]
        {
            assert_eq!(load(&FORMAT_1.replace(good, bad), Duration::ZERO), None, "{bad}");
        }
    }
}
