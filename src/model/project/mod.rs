//! What each file can see of the rest of its tree.

mod context;
mod graph;
mod summary;

pub use context::Context;
pub use graph::Graph;
pub use summary::{Author, Name, OwnName, Summary};

use crate::base::language::Language;
use crate::lower::options::Options;
use crate::rules::already_ported::{self, Evidence};
use crate::rules::pasted_names::{self, PasteFix};
use crate::table::HeaderSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct File {
    /// Absolute, with no `..`.
    pub path: PathBuf,
    pub language: Language,
    /// The nearest folder above that has a build file, or else the tree's root.
    pub program: Arc<Path>,
}

pub struct Project<'a> {
    pub files: &'a [File],
    pub summaries: Vec<Summary>,
    pub graph: Graph,
    options: &'a Options,
    /// By file: the files whose declarations it sees without including them.
    inherited: Vec<Vec<usize>>,
    brings_runtime: Vec<bool>,
    runtime_needs: Vec<u8>,
    is_nested: Vec<bool>,
    already_ported: Vec<Evidence>,
    is_compiled_as_c: Vec<bool>,
    is_in_gpu_unit: Vec<bool>,
    /// False only if the whole tree was read, and has no warp code.
    may_use_warps: bool,
    uses_warps: Vec<bool>,
    uses_warp_groups: Vec<bool>,
    unmet_needs: Vec<HeaderSet>,
    paste_fixes: FxHashMap<usize, Vec<PasteFix>>,
}

/// Reads a file by its index. A file that can't be read counts as empty.
pub type Reader<'a> = &'a (dyn Fn(usize) -> Vec<u8> + Sync);

impl<'a> Project<'a> {
    /// Contexts can be asked for the files of `wanted`. The others are read only as far as those need.
    pub fn new(files: &'a [File], wanted: &[usize], options: &'a Options, read: Reader) -> Project<'a> {
        let summarize = |file: usize| {
            let attempt = || Summary::new(&read(file), file, files[file].language, options);
            // The analysis meets the same fault, and reports it.
            let failed = |_| Summary { has_candidates: true, ..Summary::default() };
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(attempt)).unwrap_or_else(failed)
        };
        let all = Vec::from_iter(0..files.len());
        let summaries = if wanted.len() == files.len() {
            map_files(&all, summarize)
        } else {
            let mut summaries = map_files(&all, |file| Summary::outline(&read(file)));
            let related = related_files(files, wanted, &Graph::new(files, &summaries, options));
            related.iter().zip(map_files(&related, summarize)).for_each(|(&file, summary)| summaries[file] = summary);
            summaries
        };
        let graph = Graph::new(files, &summaries, options);
        let brings_runtime = graph.gather(summaries.iter().map(|summary| summary.runtime.include.is_some()).collect());
        let runtime_needs = runtime_needs(&summaries, &graph, &brings_runtime);
        let mut is_nested = vec![false; files.len()];
        for (include, header) in
            summaries.iter().flat_map(|summary| &summary.includes).zip(graph.resolved.iter().flatten())
        {
            header.iter().for_each(|&header| is_nested[header] |= include.is_nested && include.is_active);
        }
        let is_nested = graph.spread(is_nested);
        let is_compiled_as_c = graph.spread(files.iter().map(|file| file.language == Language::C).collect());
        let is_for_gpu =
            |(file, summary): (&File, &Summary)| file.language == Language::Kernel || summary.has_device_code;
        let is_in_gpu_unit = graph.spread(files.iter().zip(&summaries).map(is_for_gpu).collect());
        let uses_warps = graph.spread(graph.gather(summaries.iter().map(|summary| summary.uses_warps).collect()));
        let may_use_warps = wanted.len() < files.len() || uses_warps.contains(&true);
        let uses_warp_groups = warp_group_users(&summaries, &graph);
        let already_ported = already_ported::find(&summaries, &graph);
        let (inherited, unmet_needs, paste_fixes) = Default::default();
        let mut project = Project {
            files,
            summaries,
            graph,
            options,
            inherited,
            brings_runtime,
            runtime_needs,
            is_nested,
            already_ported,
            is_compiled_as_c,
            is_in_gpu_unit,
            may_use_warps,
            uses_warps,
            uses_warp_groups,
            unmet_needs,
            paste_fixes,
        };
        project.inherited = project.find_inherited();
        project.unmet_needs = project.find_unmet_needs();
        project.paste_fixes = pasted_names::resolve(&project, options, read);
        project
    }

    /// Whether the file can be passed over unread.
    pub fn is_inert(&self, file: usize) -> bool {
        let wants_runtime = self.runtime_needs[file] != 0;
        !self.summaries[file].has_candidates
            && !self.uses_warps[file]
            && self.unmet_needs[file] == 0
            && !wants_runtime
            && !self.paste_fixes.contains_key(&file)
    }

    /// The folders that a compiler must search to find the project's headers that a file includes.
    pub fn include_folders(&self, file: usize) -> std::collections::BTreeSet<&Path> {
        let folders_of = |file: usize| {
            let includes = self.summaries[file]
                .includes
                .iter()
                .zip(&self.graph.resolved[file])
                .filter(|(include, _)| !include.path.starts_with(b"."));
            includes.filter_map(move |(include, header)| {
                let folder = self.files[(*header)?]
                    .path
                    .ancestors()
                    .nth(1 + include.path.iter().filter(|&&byte| byte == b'/').count())?;
                (!include.is_quoted || Some(folder) != self.files[file].path.parent()).then_some(folder)
            })
        };
        self.graph.downward([file]).into_iter().flat_map(folders_of).collect()
    }

    /// The rows of the vendor's headers that a file includes itself, with their names.
    fn vendor_includes(&self, file: usize) -> impl Iterator<Item = (&[u8], &'a crate::table::Row)> {
        self.outside_includes(file).filter_map(|path| Some((path, self.options.table.header(path)?)))
    }

    fn outside_includes(&self, file: usize) -> impl Iterator<Item = &[u8]> {
        let includes = self.summaries[file].includes.iter().zip(&self.graph.resolved[file]);
        includes
            .filter(|(include, resolved)| include.is_active && resolved.is_none())
            .map(|(include, _)| &*include.path)
    }

    /// A header sees what every file that includes it sees, and a whole program sees a forced header.
    fn find_inherited(&self) -> Vec<Vec<usize>> {
        let mut inherited = vec![Vec::new(); self.files.len()];
        let declares = |summary: &Summary| {
            !(summary.own_names.is_empty() && summary.typed_names.is_empty() && summary.namespace_aliases.is_empty())
        };
        for (declarer, _) in self.summaries.iter().enumerate().filter(|(_, summary)| declares(summary)) {
            let file = &self.files[declarer];
            if is_forced(self.files, &self.graph, declarer) {
                let in_program = (0..self.files.len()).filter(|&other| self.files[other].program == file.program);
                in_program.for_each(|other| inherited[other].push(declarer));
                continue;
            }
            let mut seeing = self.graph.upward([declarer]);
            let mut pending = Vec::from_iter(seeing.iter().flat_map(|&includer| &self.graph.includes[includer]));
            while let Some(&header) = pending.pop() {
                if self.graph.includers[header].iter().all(|includer| seeing.contains(includer))
                    && seeing.insert(header)
                {
                    inherited[header].push(declarer);
                    pending.extend(&self.graph.includes[header]);
                }
            }
        }
        inherited
    }

    fn find_unmet_needs(&self) -> Vec<HeaderSet> {
        let provided = |file: usize| {
            let converted = self.vendor_includes(file).filter_map(|(_, row)| row.to.as_deref().map(str::as_bytes));
            let headers = converted.chain(self.outside_includes(file));
            headers.fold(0, |set, header| set | crate::rules::includes::provided_by(header, self.options))
        };
        let provided = self.graph.gather((0..self.files.len()).map(provided).collect());
        let needed = self.graph.gather(self.summaries.iter().map(|summary| summary.needs).collect());
        let is_compiled =
            |file: usize| self.files[file].language != Language::Header || self.graph.includers[file].is_empty();
        let unmet =
            (0..self.files.len()).map(|file| if is_compiled(file) { needed[file] & !provided[file] } else { 0 });
        self.graph.spread(unmet.collect())
    }
}

/// A header that nothing includes may be forced on the compiler's command line.
fn is_forced(files: &[File], graph: &Graph, file: usize) -> bool {
    files[file].language == Language::Header && !graph.is_named[file]
}

/// The files whose contents can change the analysis of `wanted`.
fn related_files(files: &[File], wanted: &[usize], graph: &Graph) -> Vec<usize> {
    let programs: FxHashSet<_> = wanted.iter().map(|&file| &files[file].program).collect();
    let forced =
        (0..files.len()).filter(|&file| is_forced(files, graph, file) && programs.contains(&files[file].program));
    Vec::from_iter(graph.downward(graph.upward(wanted.iter().copied()).into_iter().chain(forced)))
}

/// Works on files in parallel. A few aren't worth starting threads for.
pub fn map_files<T: Send>(files: &[usize], work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if files.len() < 4 {
        files.iter().map(|&file| work(file)).collect()
    } else {
        files.par_iter().map(|&file| work(file)).collect()
    }
}

/// Analyses a file that has no tree around it.
pub fn analyze_alone(language: Language, text: &[u8], options: &Options) -> crate::model::Analysis {
    let files = [File { path: "/alone".into(), language, program: Path::new("/").into() }];
    crate::model::analyze(text, language, options, &Project::new(&files, &[0], options, &|_| text.into()).context(0))
}

pub fn convert_alone(name: &str, text: &[u8], options: &Options) -> crate::Conversion {
    let mut analysis = analyze_alone(Language::of(Path::new(name)).unwrap_or(Language::Kernel), text, options);
    let text = analysis.edits.apply(text);
    crate::Conversion { diagnostics: analysis.diagnostics_after(name, &text), text }
}

/// By file: how much it counts on the runtime before anything that it includes has brought that.
fn runtime_needs(summaries: &[Summary], graph: &Graph, brings_runtime: &[bool]) -> Vec<u8> {
    let mut early_includers = vec![Vec::new(); summaries.len()];
    let own_need = |(file, summary): (usize, &Summary)| {
        let mut brought = summary.runtime.include.unwrap_or(usize::MAX);
        for (include, header) in summary.includes.iter().zip(&graph.resolved[file]) {
            if let Some(header) = header.filter(|_| include.is_active && include.at < brought) {
                early_includers[header].push(file);
                brought = if brings_runtime[header] { include.at } else { brought };
            }
        }
        if summary.runtime.first.is_some_and(|first| first < brought) { summary.runtime.need } else { 0 }
    };
    let needs = summaries.iter().enumerate().map(own_need).collect();
    graph::flow(needs, &early_includers)
}

/// By file: whether it takes the support header's groups. A translation unit can't mix those with HIP's.
fn warp_group_users(summaries: &[Summary], graph: &Graph) -> Vec<bool> {
    let includes_groups =
        |summary: &Summary| summary.includes.iter().any(|include| *include.path == *b"cooperative_groups.h");
    let mut causes = Vec::from_iter(summaries.iter().map(|summary| summary.uses_warp_groups));
    loop {
        let users = graph.spread(graph.gather(causes.clone()));
        let widened = Vec::from_iter(
            (0..summaries.len()).map(|file| causes[file] || users[file] && includes_groups(&summaries[file])),
        );
        if widened == causes {
            return users;
        }
        causes = widened;
    }
}
