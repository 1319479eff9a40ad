//! Running programs and handling files, with errors that name them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub(crate) trait Run {
    /// Runs to the end, showing its output.
    fn run(&mut self) -> Result<()>;

    /// Runs to the end, and returns its standard output. All else is shown only on failure.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let name = self.get_program().display().to_string();
        let status = self.status().with_context(|| format!("cannot run {name}"))?;
        ensure!(status.success(), "{name} failed ({status})");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let name = self.get_program().display().to_string();
        let output = self.output().with_context(|| format!("cannot run {name}"))?;
        let [text, errors] = [&output.stdout, &output.stderr].map(|s| String::from_utf8_lossy(s));
        ensure!(output.status.success(), "{name} failed: {}", format!("{text}{errors}").trim());
        Ok(text.into_owned())
    }
}

pub(crate) fn is_installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    std::env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

/// Fails, naming the Debian package, unless `program` is installed.
pub(crate) fn require(program: &str, package: &str) -> Result<()> {
    ensure!(is_installed(program), "{program} is missing: install the package {package}");
    Ok(())
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Creates missing folders.
pub(crate) fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub(crate) fn empty_folder(path: PathBuf) -> Result<PathBuf> {
    let removed = if path.exists() { fs::remove_dir_all(&path) } else { Ok(()) };
    removed
        .and_then(|()| fs::create_dir_all(&path))
        .with_context(|| format!("cannot make {}", path.display()))?;
    Ok(path)
}

/// Every file with this extension in `folder` and below, in order.
pub(crate) fn files_under(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path, extension)?);
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
