//! The signing key. Android refuses an update signed with another key, so it outlives the checkout.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::PAGE_BYTES;
use crate::process::Run;
use crate::tools::{AndroidTools, home_dir, jdk};

// The Android SDK's own debug key, so that either build can update the other.
const DEBUG_STORE: &str = ".android/debug.keystore";
const DEBUG_ALIAS: &str = "androiddebugkey";
const DEBUG_PASSWORD: &str = "android";

pub(super) struct Key {
    store: PathBuf,
    alias: String,
    password: String,
}

impl Key {
    /// The release key that the environment names, or else the debug key.
    pub(super) fn find() -> Result<Self> {
        let Some(store) = env::var_os("SHUNT_KEYSTORE").filter(|store| !store.is_empty()) else {
            return Self::debug();
        };
        let needed =
            |name| env::var(name).ok().with_context(|| format!("SHUNT_KEYSTORE needs {name} too"));
        let store = PathBuf::from(store);
        ensure!(store.is_file(), "SHUNT_KEYSTORE names {}, which is not a file", store.display());
        let key = Self {
            store,
            alias: needed("SHUNT_KEY_ALIAS")?,
            password: needed("SHUNT_KEYSTORE_PASSWORD")?,
        };
        key.keytool(&["-list"]).with_context(|| format!("cannot use {}", key.store.display()))?;
        Ok(key)
    }

    /// Signs, and aligns what is not compressed.
    pub(super) fn sign(&self, tools: &AndroidTools, unsigned: &Path, signed: &Path) -> Result<()> {
        tools
            .apksigner()?
            .env("PASSWORD", &self.password)
            .args(["sign", "--ks-pass", "env:PASSWORD", "--ks-key-alias", &self.alias])
            .args(["--v4-signing-enabled", "false"])
            .args(["--lib-page-alignment", &PAGE_BYTES.to_string(), "--ks"])
            .arg(&self.store)
            .arg("--out")
            .args([signed, unsigned])
            .read()?;
        Ok(())
    }

    fn debug() -> Result<Self> {
        let store = home_dir()?.join(DEBUG_STORE);
        let key = Self { store, alias: DEBUG_ALIAS.into(), password: DEBUG_PASSWORD.into() };
        if !key.store.exists() {
            eprintln!("Making the signing key {}", key.store.display());
            key.store.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            let owner = "CN=Android Debug,O=Android,C=US";
            key.keytool(&["-genkeypair", "-keyalg", "RSA", "-validity", "10950", "-dname", owner])?;
        }
        Ok(key)
    }

    /// The password travels in the environment, where other users cannot read it.
    fn keytool(&self, arguments: &[&str]) -> Result<String> {
        jdk("keytool")?
            .env("PASSWORD", &self.password)
            .args(arguments)
            .args(["-storepass:env", "PASSWORD", "-alias", &self.alias, "-keystore"])
            .arg(&self.store)
            .read()
    }
}
