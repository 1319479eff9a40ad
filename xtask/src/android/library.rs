//! Builds the game's shared library without the NDK.
//!
//! The phone's libraries are linked by name only, through empty stand-ins. `imports` checks
//! afterwards that the phone has every symbol that the game needs.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::imports::SYSTEM_LIBRARIES;
use super::{PAGE_BYTES, TARGET};
use crate::process::Run;
use crate::project::Project;
use crate::tools::Rust;

/// The standard library refers to an unwinder even when panics abort. Nothing unwinds, so these trap.
const UNWINDER_TRAPS: [&str; 13] = [
    "DeleteException",
    "FindEnclosingFunction",
    "GetCFA",
    "GetDataRelBase",
    "GetIP",
    "GetIPInfo",
    "GetLanguageSpecificData",
    "GetRegionStart",
    "GetTextRelBase",
    "RaiseException",
    "Resume",
    "SetGR",
    "SetIP",
];

pub(super) fn build(project: &Project) -> Result<PathBuf> {
    let rust = Rust::for_target(project, TARGET)?;
    let needed = SYSTEM_LIBRARIES.map(|name| format!("-l{name}")).join(" ");
    rust.cargo("rustc")
        .envs(prepare(project, &rust)?)
        .args(["--crate-type=cdylib", "--", "-Cstrip=symbols"])
        .arg(format!("-Clink-args=--no-as-needed {needed} --build-id=sha1 -soname libshunt.so"))
        .arg(format!("-Clink-args=-zmax-page-size={PAGE_BYTES} -zcommon-page-size={PAGE_BYTES}"))
        .run()?;
    Ok(rust.output("libshunt.so"))
}

pub(crate) fn lint(project: &Project) -> Result<()> {
    let rust = Rust::for_target(project, TARGET)?;
    rust.clippy().envs(prepare(project, &rust)?).run()
}

/// Writes the stand-ins, and returns the environment in which cargo uses them.
fn prepare(project: &Project, rust: &Rust) -> Result<[(&'static str, String); 2]> {
    let stand_ins = project.build_path("android-libraries");
    write_stand_ins(rust, &stand_ins)?;
    // For every crate, because one of the mixer's dependencies is also linked as a shared library.
    let flags = [
        "-Clinker-flavor=ld.lld".into(),
        format!("-Clinker={}", rust.lld()?.display()),
        format!("-L{}", stand_ins.display()),
    ];
    Ok([
        ("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")),
        ("CARGO_PROFILE_RELEASE_PANIC", "abort".into()),
    ])
}

fn write_stand_ins(rust: &Rust, folder: &Path) -> Result<()> {
    let (nothing, linker) = (folder.join("nothing.o"), rust.lld()?);
    rust.assemble("", &nothing)?;
    for name in SYSTEM_LIBRARIES {
        let file = format!("lib{name}.so");
        Command::new(&linker)
            .args(["-flavor", "gnu", "-shared", "-soname", &file, "-o"])
            .args([&folder.join(&file), &nothing])
            .run()?;
    }

    let define = |name: &str, body: &str| {
        format!(".globl _Unwind_{name}\n.hidden _Unwind_{name}\n_Unwind_{name}: {body}\n")
    };
    let traps: String = UNWINDER_TRAPS.iter().map(|name| define(name, "brk #1")).collect();
    // A backtrace finds no frames: 5 is _URC_END_OF_STACK.
    let unwinder = traps + &define("Backtrace", "mov w0, #5\nret");
    rust.assemble(&unwinder, &folder.join("unwinder.o"))?;
    crate::process::write(&folder.join("libunwind.a"), "INPUT(unwinder.o)\n")
}
