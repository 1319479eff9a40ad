//! Desktop drivers accept much that a phone's would refuse, so the shaders meet the reference compiler.

use std::process::Command;

use anyhow::{Result, ensure};
use regex::Regex;

use crate::process::{Run, files_under, read_text, require};
use crate::project::Project;

/// How the game names each program's vertex and fragment shader.
const PROGRAM: &str = r#"\bsources!\("(\w+)", "(\w+)"\)"#;

pub(crate) fn check(project: &Project) -> Result<()> {
    require("glslangValidator", "glslang-tools")?;
    let (folder, program) = (project.path("assets/shaders"), Regex::new(PROGRAM)?);
    let mut programs = Vec::new();
    for file in files_under(&project.path("src/app"), "rs")? {
        programs.extend(program.captures_iter(&read_text(&file)?).map(|found| {
            let (_, [vertex, fragment]) = found.extract();
            [folder.join(format!("{vertex}.vert")), folder.join(format!("{fragment}.frag"))]
        }));
    }
    ensure!(!programs.is_empty(), "nothing in src/app matches {PROGRAM}");

    for shader in [files_under(&folder, "vert")?, files_under(&folder, "frag")?].concat() {
        let name = shader.display();
        ensure!(programs.as_flattened().contains(&shader), "no program uses {name}");
        let is_es = read_text(&shader)?.lines().next().map(str::trim) == Some("#version 100");
        ensure!(is_es, "{name} must begin with #version 100");
    }
    for shaders in &programs {
        Command::new("glslangValidator").arg("-l").args(shaders).read()?;
    }
    println!("{} shader programs compile and link as GLSL ES 1.00", programs.len());
    Ok(())
}
