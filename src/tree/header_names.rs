//! This module finds the rows that a header must hold for a tree.

use super::build_files::BuildFiles;
use super::walk::Tree;
use crate::base::{Diagnostic, Result, generated, unreadable};
use crate::lower::header::neutral_uses::NeutralNames;
use crate::lower::header::selection::Selection;
use crate::lower::header::{Style, parts};
use crate::lower::modes::Bridged;
use crate::lower::text::Site;
use crate::lower::{Options, analyze};
use crate::model::Surroundings;
use crate::model::project::{Reach, map_files};
use std::path::Path;
use std::sync::Arc;

/// This adds what the tree uses to `selection`, and reports what no header can bridge.
pub fn add_uses(
    selection: &mut Selection,
    tree: &Tree,
    options: &Options,
    style: Style,
    stem: &str,
    header: &Path,
) -> Result<Vec<Diagnostic>> {
    let options = &Options { mode: Arc::new(Bridged), ..options.clone() };
    let neutral = style.is_neutral().then(|| NeutralNames::new(&options.goal, style, stem));
    let sources = Vec::from_iter(tree.sources.keys().copied());
    let project = tree.project(&sources, Reach::Full, &options.goal)?;
    let build_files = BuildFiles::read(tree)?;
    let active = Vec::from_iter(
        tree.with_included(&project, &sources).into_iter().filter(|&file| neutral.is_some() || !project.is_inert(file)),
    );
    let main = header.file_name().unwrap_or_default().to_string_lossy();
    let results = map_files(&active, |file| {
        let target = tree.target(file);
        let context = project
            .context(file, Surroundings { is_separable: build_files.is_separable(target), ..Surroundings::default() });
        let text = tree.text(&project, file)?;
        let mut analysis = analyze(&text, tree.files[file].language, options, &context, &Site::default());
        if let Some(neutral) =
            neutral.as_ref().filter(|_| !generated::is_generated(&text) && unreadable::check(&text).is_none())
        {
            neutral.find(&text, &mut analysis.names, &mut analysis.findings);
        }
        let parts = if style == Style::Prefix { parts::included_by(&text, &main).collect() } else { Vec::new() };
        Ok((analysis.diagnostics_before(&target.name(), &text), analysis.names, analysis.support, parts))
    });
    let mut diagnostics = Vec::new();
    for (found, names, support, parts) in results.into_iter().collect::<Result<Vec<_>>>()? {
        diagnostics.extend(found);
        selection.names.extend(names);
        selection.support.extend(support);
        selection.parts.extend(parts);
    }
    Ok(diagnostics)
}
