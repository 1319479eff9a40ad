//! A player's token and restart count, kept between runs: one for each name.

use std::fmt::Write;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::net::Token;
use crate::platform;

const FORMAT: u32 = 1;
const MAX_FILE_BYTES: u64 = 4096;
/// Processes that run at once under one name get an identity each, up to this many.
const MOST_NAMESAKES: u32 = 64;

#[derive(Serialize, Deserialize)]
struct Saved {
    format: u32,
    token: Token,
    restarts: u32,
}

pub(super) struct StoredIdentity {
    pub token: Token,
    pub restarts: u32,
    _lock: File,
}

impl StoredIdentity {
    /// Counts a restart. `fresh` becomes the token if the name has none.
    pub(super) fn claim(data_dir: &Path, name: &str, fresh: Token) -> Result<Self, String> {
        let folder = data_dir.join("identities");
        let claim = || {
            fs::create_dir_all(&folder)?;
            for namesake in 0..MOST_NAMESAKES {
                let path = folder.join(format!("{}-{namesake}.toml", file_stem(name)));
                let lock = File::create(path.with_extension("lock"))?;
                // Where there are no locks, as on a phone, there is no second process either.
                if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                    let Saved { token, restarts, .. } = count_restart(&path, fresh)?;
                    return Ok(Self { token, restarts, _lock: lock });
                }
            }
            Err(io::Error::other("too many games are running under one name"))
        };
        claim().map_err(|cause| format!("cannot keep an identity in {}: {cause}", folder.display()))
    }
}

fn count_restart(path: &Path, fresh: Token) -> io::Result<Saved> {
    let mut bytes = Vec::new();
    let known = match File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_end(&mut bytes))
    {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
        Ok(_) => match toml::from_slice::<Saved>(&bytes) {
            Ok(saved) if saved.format == FORMAT => Some(saved),
            Ok(_) => return Err(io::Error::other("a newer version of Shunt wrote it")),
            Err(_) => {
                let aside = path.with_extension("damaged");
                fs::rename(path, &aside)?;
                log::warn!("{} was damaged, and is kept as {}", path.display(), aside.display());
                None
            }
        },
    };
    let saved = match known {
        Some(saved) => Saved { restarts: saved.restarts.saturating_add(1), ..saved },
        None => Saved { format: FORMAT, token: fresh, restarts: 0 },
    };
    let text = toml::to_string(&saved).map_err(io::Error::other)?;
    platform::write_atomically(path, text.as_bytes())?;
    Ok(saved)
}

/// Different for every name, and safe on every file system, case-blind ones included.
fn file_stem(name: &str) -> String {
    name.bytes().fold(String::from("p"), |mut stem, byte| {
        _ = write!(stem, "{byte:02x}");
        stem
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(folder: &Path, name: &str, fresh: u8) -> StoredIdentity {
        StoredIdentity::claim(folder, name, [fresh; 32]).unwrap()
    }

    #[test]
    fn a_name_keeps_its_token_and_counts_restarts() {
        let folder = tempfile::tempdir().unwrap();
        drop(claim(folder.path(), "../Ann", 1));
        let again = claim(folder.path(), "../Ann", 2);
        assert_eq!((again.token, again.restarts), ([1; 32], 1));
        assert_eq!(claim(folder.path(), "../ann", 3).token, [3; 32]);
    }

    #[test]
    fn two_games_under_one_name_are_two_players() {
        let folder = tempfile::tempdir().unwrap();
        let first = claim(folder.path(), "Ann", 1);
        assert_ne!(claim(folder.path(), "Ann", 2).token, first.token);
    }

    #[test]
    fn format_1_is_read_and_a_damaged_file_is_kept_aside() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("identities/p41-0.toml");
        fs::create_dir(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("format = 1\ntoken = {:?}\nrestarts = 6\n", [9; 32])).unwrap();
        let read = claim(folder.path(), "A", 1);
        assert_eq!((read.token, read.restarts), ([9; 32], 7));
        drop(read);

        fs::write(&path, "format = ").unwrap();
        assert_eq!(claim(folder.path(), "A", 1).token, [1; 32]);
        assert_eq!(fs::read_to_string(path.with_extension("damaged")).unwrap(), "format = ");
    }
}
