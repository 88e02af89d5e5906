//! `convert --build` converts a tree, runs its build, and repairs what the compiler refuses.

mod command;
mod first_vendor;
mod reads;

use super::compile::in_tree::InTree;
use super::compile::naming::{Naming, is_for_compiler, keep_each_once};
use super::compile::process::require_sdk;
use super::compile::repairs::{Repairable, Repaired, build_and_repair};
use super::compile::shortages;
use super::output::Output;
use super::output::files::set_time;
use super::output::in_place::InPlace;
use super::port::{Port, Ported};
use crate::base::general_lints::COMPILE_ERROR;
use crate::base::{BuildSystem, Diagnostic, Result, Severity, counted};
use crate::lower::Options;
use crate::lower::modes::Builds;
use crate::model::Messages;
use command::{Build, cmake_caches, diagnostics_of};
use first_vendor::FirstVendor;
use reads::Reads;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub struct Built {
    pub ported: Ported,
    pub builds: Builds,
    pub has_passed: bool,
    /// These findings are in code that the build didn't compile.
    pub unbuilt: Vec<Diagnostic>,
}

struct Attempt {
    built: Built,
    messages: Messages,
    /// The build failed in code that no way of building would get through.
    is_unportable: bool,
    reached_sources: bool,
}

/// If the build fails with its files rewritten, it is tried with the options `with_toolkit`. A failure changes nothing.
pub fn convert_and_build(
    port: Port,
    with_toolkit: Option<&Options>,
    command: &str,
    here: &Path,
    output: &mut InPlace,
) -> Result<Built> {
    require_sdk(port.options.goal.target)?;
    let result = Build::new(command, here).and_then(|mut build| choose(port, with_toolkit, &mut build, output));
    result.and_then(|built| output.finish().map(|()| built)).map_err(|failure| output.abandon(failure))
}

fn choose(port: Port, with_toolkit: Option<&Options>, build: &mut Build, output: &mut InPlace) -> Result<Built> {
    let root = &port.tree.root;
    let old_caches = cmake_caches(root);
    let first = attempt(port.clone(), Messages::new(), build, output)?;
    let Some(options) = with_toolkit.filter(|_| !first.built.has_passed && !first.is_unportable) else {
        return Ok(first.built);
    };
    // CMake would keep the compilers of the attempt before.
    let start_over = |output: &mut InPlace| {
        cmake_caches(root).difference(&old_caches).for_each(|path| drop(std::fs::remove_file(path)));
        output.take_back()
    };
    build.say("The rewritten build failed. Trying the build files as they were, with the toolkit.");
    start_over(output)?;
    let second = attempt(Port { options, ..port.clone() }, first.messages.clone(), build, output)?;
    if second.built.has_passed || second.reached_sources && !first.reached_sources {
        return Ok(second.built);
    }
    start_over(output)?;
    InTree::new(port, build.here, Some(output)).convert(&first.messages)?;
    Ok(first.built)
}

fn attempt(port: Port, known: Messages, build: &mut Build, output: &mut dyn Output) -> Result<Attempt> {
    let (root, goal, mode, here) = (&port.tree.root, &port.options.goal, &port.options.mode, build.here);
    let first_vendor = if mode.keeps_source_macros() { FirstVendor::copy(root, here, goal.source())? } else { None };
    let mut files = InTree::new(port.clone(), here, Some(output));
    files.convert(&known)?;
    // An object that is left from the first vendor's build would look up to date.
    files.ported.gpu_sources.iter().for_each(|path| set_time(path, SystemTime::now()));
    let entry = (mode.builds() == Builds::Redirected).then(|| super::toolkit::entry(root, goal.target));
    let (mut read, mut short, mut is_first) = (BTreeSet::<PathBuf>::new(), Vec::new(), true);
    let Repaired { errors, messages } = build_and_repair(&mut files, known, goal.target, |files| {
        if !std::mem::take(&mut is_first) {
            build.say("Building again, with the repairs.");
        }
        let reads = Reads::watch(files.ported.diagnostics.iter().map(|found| here.join(&found.path)));
        let errors = build.run(entry.as_deref(), here)?;
        read.extend(reads.finish());
        short.extend(shortages::find(&build.log, port.options, &|place| files.version(place)));
        Ok(errors)
    })?;
    let mut named = errors.as_ref().map_or(Vec::new(), |errors| {
        diagnostics_of(errors, &files, &Naming { goal, findings: &files.ported.diagnostics })
    });
    let in_sources = Vec::from_iter(named.iter().filter(|it| BuildSystem::of(it.path.as_ref()).is_none()));
    let (is_unportable, reached_sources) =
        (in_sources.iter().any(|it| it.rule != COMPILE_ERROR.name), !in_sources.is_empty());
    let mut remarks = Vec::new();
    if !files.repaired.is_empty() {
        remarks.push(format!("Repaired {} from the compiler's messages.\n", counted(files.repaired.len(), "file")));
    }
    remarks.push(format!("The build for {} {}.\n", goal.target, if errors.is_none() { "passed" } else { "failed" }));
    if let Some(copy) = first_vendor.filter(|_| errors.is_none()) {
        remarks.push(copy.build(&files, build, &mut named)?);
    }
    let is_named = |it: &Diagnostic| {
        named.iter().any(|other| (&other.path, other.line, other.rule) == (&it.path, it.line, it.rule))
    };
    let is_built = |it: &Diagnostic| {
        let is_compiled = BuildSystem::of(it.path.as_ref()).is_some() || read.contains(&here.join(&it.path));
        is_named(it) || is_compiled && (it.severity == Severity::Note || !is_for_compiler(it))
    };
    let mut ported = files.ported;
    let unbuilt =
        ported.diagnostics.extract_if(.., |it| !is_built(it)).filter(|it| it.severity == Severity::Error).collect();
    ported.diagnostics.extend(named.into_iter().chain(short));
    keep_each_once(&mut ported.diagnostics);
    ported.remarks.extend(remarks);
    let built = Built { ported, builds: mode.builds(), has_passed: errors.is_none(), unbuilt };
    Ok(Attempt { built, messages, is_unportable, reached_sources })
}
