//! The toolkit of `gpuport run` starts each compiler through this launcher, with the compiler's final arguments.

use super::cache::Cache;
use super::compiler::Compiler;
use super::inputs::Inputs;
use super::session::{Record, Session, Stored};
use super::unit::{Texts, Unit, files_of};
use crate::base::{Diagnostic, Language, OnFile, Result, Severity, normalize, relative, with_slashes};
use crate::builds::command_line::CommandLine;
use crate::builds::log::{self, CompilerError, Place};
use crate::lower::Options;
use crate::lower::modes::Both;
use crate::model::Messages;
use crate::table::names::PROBE_PATHS;
use crate::tree::compile::naming::Naming;
use crate::tree::compile::repairs::{Repairable, Repaired, build_and_repair};
use crate::tree::compile::shortages;
use crate::tree::compile::version::Version;
use crate::tree::config::Config;
use crate::tree::walk::{current_folder, read};
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Output};
use std::sync::Arc;
use std::{env, fs};

pub struct Launched {
    pub status: ExitStatus,
    /// The compiler took these lines, and they may compute something else on the target. So its output was removed.
    pub refused: Vec<Diagnostic>,
}

struct Launch<'a> {
    session: &'a Session,
    compiler: Compiler<'a>,
    line: CommandLine,
    options: Options,
    /// The command line names these sources, and gives them their languages.
    sources: BTreeMap<PathBuf, Language>,
}

pub fn launch(program: &OsStr, words: &[OsString]) -> Result<Launched> {
    let (session, cache, here) = (Session::join()?, Cache::open()?, current_folder()?);
    let compiler = Compiler { program, target: session.target, here: &here, cache: &cache };
    let line = CommandLine::new(words.iter().flat_map(expanded));
    if line.values("").next().is_none() || line.has(&["-"]) {
        let status = compiler.command(words.to_vec()).status().on_file("run", program.as_ref())?;
        return Ok(Launched { status, refused: Vec::new() });
    }
    let mut options = Config::find(&session.here)?.options(session.target).with_mode(Arc::new(Both::default()));
    options.goal.arch = env::var("GPUPORT_ARCH")
        .unwrap_or_default()
        .split([',', ';', ' '])
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect();
    let level = words.iter().find_map(|word| word.to_str()?.strip_prefix("-DGPUPORT_CUDA_LEVEL=")?.parse().ok());
    options.goal.level = level.unwrap_or(options.goal.level);
    let real =
        |(path, language): (&Path, Language)| Some((fs::canonicalize(path).ok().filter(|it| it.is_file())?, language));
    let sources = line.sources().into_iter().filter_map(real).collect();
    let launch = Launch { session: &session, compiler, line, options, sources };
    let (output, mut record, refused) = match launch.inputs()? {
        Some(inputs) => launch.convert_and_compile(&inputs)?,
        None => launch.pass_through(words)?,
    };
    // A compiler may write to a pipe that has been closed.
    let _ = std::io::stdout().write_all(&output.stdout).and_then(|()| std::io::stdout().flush());
    let _ = std::io::stderr().write_all(&output.stderr);
    record.sources = launch.sources.keys().map(|path| path.to_string_lossy().into()).collect();
    let output_file = launch.line.values("-o").last().filter(|_| launch.sources.is_empty()).map(|path| here.join(path));
    let files = Vec::from_iter(launch.sources.keys().cloned().chain(output_file).chain([here.clone()]));
    let is_probe = |path: &PathBuf| path.iter().any(|part| PROBE_PATHS.has(part.as_encoded_bytes()));
    if !files.iter().any(is_probe) && !launch.line.has(&["-M", "-MM"]) {
        session.write(&files, &record)?;
    }
    Ok(Launched { status: output.status, refused })
}

fn expanded(word: &OsString) -> Vec<OsString> {
    let listed = word.to_str().and_then(|word| shlex::split(&fs::read_to_string(word.strip_prefix('@')?).ok()?));
    listed.map_or(vec![word.clone()], |words| words.into_iter().map(OsString::from).collect())
}

fn errors_in(output: &Output) -> Option<Vec<CompilerError>> {
    (!output.status.success()).then(|| log::errors_of_failure(&String::from_utf8_lossy(&output.stderr)))
}

impl Launch<'_> {
    /// The result is None if the compilation has nothing to do with a GPU.
    fn inputs(&self) -> Result<Option<Inputs<'_>>> {
        if self.sources.is_empty() {
            return Ok(None);
        }
        let Compiler { here, cache, .. } = self.compiler;
        let sdk = env::var_os("GPUPORT_SDK")
            .and_then(|path| fs::canonicalize(path).ok())
            .filter(|it| it != Path::new("/usr"));
        let skipped = Vec::from_iter(sdk.into_iter().chain([cache.folder.clone()]));
        let mut inputs = Inputs::new(&self.line, here, &skipped, &self.options.goal);
        for name in self.line.values("-include").chain(self.line.values("-imacros")) {
            let is_users =
                |path: &PathBuf| path.canonicalize().is_ok_and(|it| !skipped.iter().any(|top| it.starts_with(top)));
            inputs.find_forced(name).filter(is_users).into_iter().for_each(|path| inputs.add(path));
        }
        self.line
            .sources()
            .into_iter()
            .filter(|(path, _)| path.is_file())
            .for_each(|(path, _)| inputs.add(here.join(path)));
        if !inputs.includes_sdk && !self.sources.values().any(|&language| language == Language::Kernel) {
            return Ok(None);
        }
        if inputs.has_computed_include {
            self.compiler.files_read(&self.line)?.iter().for_each(|path| inputs.add_if_users(path));
        }
        Ok(Some(inputs))
    }

    fn pass_through(&self, words: &[OsString]) -> Result<(Output, Record, Vec<Diagnostic>)> {
        let compiler = &self.compiler;
        let output = compiler
            .output(&mut compiler.command(compiler.link_flags(&self.line).into_iter().chain(words.to_vec())))?;
        let version = |place: &Place| {
            let path = normalize(&compiler.here.join(&place.path));
            let is_users =
                place.path.is_relative() || path.starts_with(&self.session.here) || self.sources.contains_key(&path);
            let (name, base) =
                (with_slashes(&relative(&self.session.here, &path)), read(&path).ok().filter(|_| is_users)?);
            Some(Version { path, name, base: base.into(), edits: Default::default(), is_written: true })
        };
        let naming = Naming { goal: &self.options.goal, findings: &[] };
        let (mut errors, mut unplaced) = naming.placed(&errors_in(&output).unwrap_or_default(), &version);
        if !self.line.links() {
            let text = |path: &PathBuf| Some((with_slashes(&relative(&self.session.here, path)), read(path).ok()?));
            errors.extend(
                unplaced.drain(..).filter_map(|error| naming.by_name(&error, self.sources.keys().filter_map(text))),
            );
        }
        Ok((
            output,
            Record { errors: errors.into_iter().map(Stored::from).collect(), unplaced, ..Record::default() },
            Vec::new(),
        ))
    }

    fn convert_and_compile(&self, inputs: &Inputs) -> Result<(Output, Record, Vec<Diagnostic>)> {
        let Launch { compiler: compiler @ Compiler { cache, target, here, .. }, line, options, .. } = self;
        let (files, support) = (files_of(inputs, &self.sources), cache.support_folder(*target));
        let mut unit = Unit::new(
            inputs,
            &files,
            options,
            &support,
            [here, &self.session.here],
            line.has(&["-fgpu-rdc", "-rdc=true"]),
        );
        let preprocess = |unit: &Unit, texts: &Texts| compiler.preprocess(line, unit, texts);
        unit.expand_assembly(&preprocess)?;
        let stored = inputs.files.iter().map(|(path, input)| (path.clone(), cache.messages(*target, &input.text)));
        let known = Messages::from_iter(stored.filter(|(_, messages)| !messages.is_empty()));
        unit.convert(&known)?;
        let mut last = None;
        let Repaired { mut errors, messages } = build_and_repair(&mut unit, known, *target, |unit| {
            Ok(errors_in(last.insert(compiler.compile(line, unit, &unit.texts())?)))
        })?;
        for (path, messages) in &messages {
            cache.add_messages(*target, &inputs.files[path].text, messages)?;
        }
        let mut output = last.expect("the loop builds at least once");
        let shortages_in = |output: &Output, unit: &Unit| {
            shortages::find(&String::from_utf8_lossy(&output.stderr), options, &|place| unit.version(place))
        };
        let mut shortages = shortages_in(&output, &unit);
        if errors.is_none() && unit.bound_kernels(&shortages, &|unit| compiler.host_code(line, unit))? {
            output = compiler.compile(line, &unit, &unit.texts())?;
            (errors, shortages) = (errors_in(&output), shortages_in(&output, &unit));
        }
        output.stderr = shortages::without_remarks(&output.stderr);
        if errors.is_none() && line.has(&["-E", "-M", "-MM"]) {
            return Ok((output, Record::default(), Vec::new()));
        }
        let (findings, are_compiled): (Vec<_>, Vec<_>) = unit.findings(&preprocess)?.into_iter().unzip();
        let naming = Naming { goal: &options.goal, findings: &findings };
        let (mut errors, unplaced) = naming.placed(&errors.unwrap_or_default(), &|place| unit.version(place));
        for text in unplaced {
            let paths = self.sources.keys().chain(inputs.files.keys());
            let texts =
                paths.map(|path| (with_slashes(&relative(&self.session.here, path)), inputs.files[path].text.to_vec()));
            errors.extend(naming.by_name(&text, texts));
        }
        let (mut record, mut refused) =
            (Record { errors: errors.into_iter().map(Stored::from).collect(), ..Record::default() }, Vec::new());
        for (finding, is_compiled) in
            findings.into_iter().zip(are_compiled).chain(shortages.into_iter().map(|it| (it, true)))
        {
            match (is_compiled, finding.severity == Severity::Error) {
                (true, is_error) => {
                    refused.extend((is_error && output.status.success()).then(|| finding.clone()));
                    record.findings.push(finding.into());
                }
                (false, true) => record.unbuilt.push(finding.into()),
                (false, false) => {}
            }
        }
        // The next run must not find the object up to date, and pass in silence.
        for path in line.output_files().into_iter().filter(|path| !refused.is_empty() && path.is_file()) {
            fs::remove_file(&path).on_file("remove", &path)?;
        }
        Ok((output, record, refused))
    }
}
