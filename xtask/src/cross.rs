//! Lints and tests for other processors and systems.

use anyhow::Result;

use crate::process::{Run, require, write};
use crate::project::Project;
use crate::tools::Rust;
use crate::{android, ios};

const ARM_LINUX: &str = "aarch64-unknown-linux-gnu";

pub(crate) fn clippy(project: &Project) -> Result<()> {
    for target in [android::TARGET, ios::TARGET] {
        Rust::for_target(project, target)?.cargo("clippy").args(["--", "-D", "warnings"]).run()?;
    }
    Ok(())
}

pub(crate) fn test_on_arm(project: &Project) -> Result<()> {
    require("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu (with libc6-dev-arm64-cross)")?;
    require("qemu-aarch64-static", "qemu-user-static")?;
    // These tests make no sound, so an empty archive stands in for ALSA.
    let libraries = project.build_path("arm-libraries");
    write(&libraries.join("libasound.a"), "!<arch>\n")?;
    let flags = [
        format!("-L{}", libraries.display()),
        "-Clink-arg=-Wl,--unresolved-symbols=ignore-all".into(),
    ];
    Rust::for_target(project, ARM_LINUX)?
        .cargo("test")
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1")
        .env("CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS", "true")
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc")
        .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64-static")
        .env("QEMU_LD_PREFIX", "/usr/aarch64-linux-gnu")
        .args(["--", "net::", "replication::"])
        .run()
}
