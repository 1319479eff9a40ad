//! What every supported phone's libraries provide. One import that a phone lacks stops the game loading.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

/// The public libraries of the NDK that the game uses.
pub(super) const SYSTEM_LIBRARIES: [&str; 6] = ["c", "m", "dl", "log", "android", "OpenSLES"];

const LIST: &str = include_str!("imports.txt");

pub(super) fn check<'a>(imports: impl IntoIterator<Item = &'a str>) -> Result<()> {
    let known: BTreeSet<&str> = LIST
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .collect();
    let unknown: Vec<&str> = imports.into_iter().filter(|name| !known.contains(name)).collect();
    ensure!(
        unknown.is_empty(),
        "the library imports {}: if the minimum Android version has each, add it to \
         xtask/src/android/imports.txt",
        unknown.join(", ")
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_function_of_a_later_android_is_refused() {
        check(["malloc", "sinf"]).unwrap();
        let error = check(["malloc", "memfd_create"]).unwrap_err().to_string();
        assert!(error.contains("imports memfd_create:"), "{error}");
    }
}
