//! Desktop drivers accept much that a phone's would refuse, so the shaders meet the reference compiler.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::process::{Run, files_under, read_text, require};
use crate::project::Project;

pub(crate) fn check(project: &Project) -> Result<()> {
    require("glslangValidator", "glslang-tools")?;
    let folder = project.path("assets/shaders");
    let shaders = [files_under(&folder, "vert")?, files_under(&folder, "frag")?].concat();
    ensure!(!shaders.is_empty(), "{} holds no shaders", folder.display());
    for shader in &shaders {
        let first_line =
            read_text(shader)?.lines().next().map(|line| line.trim() == "#version 100");
        ensure!(first_line == Some(true), "{} must begin with #version 100", shader.display());
        // Linking a pair also compares the precision of the uniforms that both declare.
        let partner = Some(shader.with_extension("frag"));
        let partner = partner.filter(|partner| partner != shader && partner.exists());
        Command::new("glslangValidator").arg("-l").arg(shader).args(partner).read()?;
    }
    println!("{} shaders compile as GLSL ES 1.00", shaders.len());
    Ok(())
}
