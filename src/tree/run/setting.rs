//! The environment serves some builds that look past the toolkit: a makefile with the vendor's path in a variable, a
//! `configure` that tests for symbols, and any build that takes its compilers from `CC` and `CXX`.

use crate::base::general_lints::BUILD_STEP;
use crate::base::{BuildSystem, Diagnostic, Finding, Vendor, locate, relative, with_slashes};
use crate::builds::pytorch::builds_extension;
use crate::builds::redirect::{fixed_compilers, make_variables};
use crate::builds::toolkit::{FROM_ENVIRONMENT, link_answers, link_tests};
use crate::model::Goal;
use crate::table::names::TORCH_INSTALL_SETTINGS;
use crate::tree::listing::files_around;
use crate::tree::walk::read;
use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Build files are read down to this many folders below the command's.
const DEPTH: usize = 3;

pub struct Setting {
    /// The outermost come first.
    pub build_files: Vec<PathBuf>,
    /// Each variable of the makefiles maps to its path from the toolkit's folder.
    variables: BTreeMap<String, String>,
    /// The build gets these in its environment.
    answers: Vec<(String, String)>,
    /// These lines name the vendor's compiler by a path that no variable can replace.
    pub fixed_paths: Vec<Diagnostic>,
}

impl Setting {
    pub fn read(here: &Path, goal: &Goal) -> Setting {
        let mut build_files =
            Vec::from_iter(files_around(here, Some(DEPTH)).into_iter().filter(|it| BuildSystem::of(it).is_some()));
        build_files.sort_by_cached_key(|path| (path.components().count(), path.clone()));
        let texts = Vec::from_iter(
            build_files.iter().filter_map(|path| Some((path, BuildSystem::of(path)?, read(path).ok()?))),
        );
        let of = |wanted| texts.iter().filter(move |(_, system, _)| *system == wanted).map(|(_, _, text)| &text[..]);
        let variables = make_variables(&Vec::from_iter(of(BuildSystem::Make)), goal.source());
        let mut answers: Vec<_> =
            of(BuildSystem::Other).flat_map(|text| link_tests(text, goal)).flat_map(|it| link_answers(&it)).collect();
        let has_extension = goal.target == Vendor::Hip && of(BuildSystem::Setuptools).any(builds_extension);
        let settings = TORCH_INSTALL_SETTINGS.spellings.iter().filter_map(|it| it.split_once('='));
        answers.extend(settings.filter(|_| has_extension).map(|(name, value)| (name.into(), value.into())));
        let fixed = |(path, _, text): &(&PathBuf, BuildSystem, Vec<u8>)| {
            let finding = |span| Finding {
                severity: crate::base::Severity::Warning,
                help: format!("if the build stopped for that, write `{}` with no folder", goal.source().compiler()),
                ..Finding::new(&BUILD_STEP, span, "`gpuport run` can't stand in for a compiler at a fixed path".into())
            };
            locate(
                &with_slashes(&relative(here, path)),
                text,
                fixed_compilers(text, goal.source(), &variables).map(finding).collect(),
            )
        };
        let fixed_paths = texts.iter().flat_map(fixed).collect();
        Setting { build_files, variables, answers, fixed_paths }
    }

    /// `folder` holds the toolkit's `gpuport/`.
    pub fn pass_on(&self, command: &mut Command, folder: &Path, goal: &Goal) {
        command.envs(self.answers.iter().cloned());
        if !goal.arch.is_empty() {
            command.env("GPUPORT_ARCH", goal.arch.join(","));
        }
        if !self.variables.is_empty() {
            let assignments = self.variables.iter().map(|(name, rest)| format!(" {name}=$$(GPUPORT_TOOLKIT){rest}"));
            command.env("MAKEFLAGS", env::var("MAKEFLAGS").unwrap_or_default() + &String::from_iter(assignments));
        }
        let scripts = folder.join(crate::base::generated::FOLDER).join(FROM_ENVIRONMENT);
        for (variable, name) in [("CC", "cc"), ("CXX", "c++")] {
            let is_plain = |value: &String| {
                !value.is_empty() && !value.contains(FROM_ENVIRONMENT) && !value.contains(goal.source().compiler())
            };
            // A build splits the variable at its blanks.
            if let Some(value) =
                env::var(variable).ok().filter(|it| is_plain(it) && !scripts.to_string_lossy().contains(' '))
            {
                command.env(format!("GPUPORT_{variable}"), value).env(variable, scripts.join(name));
            }
        }
    }
}
