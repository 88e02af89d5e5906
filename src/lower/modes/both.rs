//! With `--to both`, sources keep their vendor's names, and the stand-in toolkit gives those a meaning for the other.
//! What no header can do is edited, in a way that both vendors compile.

use super::{Builds, Mode};
use crate::base::general_lints::{NEEDS_EDIT, STALE_GENERATED};
use crate::base::{Finding, Language, Severity, Vendor};
use crate::lower::text::Draft;
use crate::lower::toolkit::Contents;
use crate::model::Warp;
use crate::rules::lints::AMBIGUOUS_NAME;
use crate::rules::{Intent, Rewrite, Step};
use crate::syntax::Directive;
use crate::table::names::{SYNTAX_MACROS, TESTED_BY_SUPPORT};
use crate::table::support::{self, Helper, RUNTIME_TYPES, SupportHeader};
use crate::table::{Adapter, Kind, Row};

const WAVEFRONT_SIZE: Helper = RUNTIME_TYPES.helper("gpuport_hip_warpSize");

#[derive(Default)]
pub struct Both {
    /// A check sets this, and writes nothing. It holds the toolkit's contents and the command that repairs the tree.
    pub checked: Option<(Contents, String)>,
    /// The first vendor's compiler reads the result too, and must meet nothing of gpuport's.
    pub is_shared: bool,
}

impl Mode for Both {
    fn lower<'a>(&self, mut rewrite: Rewrite<'a>, draft: &mut Draft<'a>) {
        let row = match rewrite.intent {
            Intent::Rename(row) if row.name == "warpSize" && row.support.is_some() => {
                return self.give_width(rewrite, draft);
            }
            Intent::Rename(row) | Intent::Use(row) | Intent::Include(row) => Some(row),
            Intent::PastePrefix(names) => {
                let rows = names.iter().filter_map(|name| draft.model.goal.table.get(name.as_bytes()));
                rows.for_each(|row| self.hold(Some(row), &rewrite, draft));
                None
            }
            Intent::Own(row) => return keep_apart(rewrite, row, draft),
            Intent::PasteRest | Intent::Runtime { .. } | Intent::Flag | Intent::OneWay => return,
            Intent::Edit | Intent::Shield | Intent::Types => None,
        };
        if let Some(error) = rewrite.if_bridged.take() {
            rewrite.steps.clear();
            rewrite.findings.push(*error);
        }
        // The toolkit's own call for the device's properties gives the modelled values.
        let is_modelled =
            rewrite.support == Some(support::DEVICE_MODEL) && row.is_some_and(|row| row.kind == Kind::Field);
        let edit =
            rewrite.beyond_headers.or(rewrite.if_left_out.as_ref().map(|_| "a number that means something else"));
        let edit =
            edit.or(row.filter(|row| TESTED_BY_SUPPORT.has(&row.name)).map(|_| "a macro that only clang may define"));
        match edit {
            _ if is_modelled => (rewrite.steps, rewrite.support) = (Vec::new(), None),
            Some(_) => {}
            // A header that brings a library's names doesn't belong in every file.
            None if row.is_none() && rewrite.support.is_some_and(|header| brings_library(header.name(), draft)) => {}
            None => {
                if !row.is_some_and(|row| SYNTAX_MACROS.has(&row.name)) {
                    self.hold(row, &rewrite, draft);
                }
                if row.is_some_and(is_beyond_a_wrapper) && !rewrite.steps.is_empty() {
                    let message = format!("no header can adapt the arguments of `{}`", rewrite.token.shown());
                    rewrite.report(&NEEDS_EDIT, message).help = "give its row `signatures`, or call each vendor's function under a test of __HIP_PLATFORM_AMD__".into();
                }
                keep_steps_beyond_a_macro(&mut rewrite, row, draft);
                rewrite.support = None;
            }
        }
        // An include that both vendors read has the source vendor's name, and the toolkit must have that.
        for step in &mut rewrite.steps {
            if let Step::IncludeFirst(header) = step {
                *header = draft
                    .model
                    .goal
                    .target_table
                    .header(header.as_bytes())
                    .and_then(|row| row.to.as_deref())
                    .unwrap_or(header);
                draft.note_name(&format!("<{header}>"));
            }
        }
        self.write(rewrite, edit.unwrap_or("this use"), draft);
    }

    fn finish(&self, draft: &mut Draft) {
        draft.hides_includes = self.is_shared && !draft.shows_helpers;
        let (goal, source) = (draft.model.goal, draft.model.source);
        let is_openmp = |line: Directive| line.name == b"pragma" && source.operands_of(line).first().reads("omp");
        if goal.target == Vendor::Hip && draft.model.context.role.is_in_gpu_unit && source.directives().any(is_openmp) {
            draft.note_name(Contents::OPENMP);
        }
    }

    fn leaves_ported_code(&self) -> bool {
        true
    }

    fn keeps_source_macros(&self) -> bool {
        true
    }

    fn builds(&self) -> Builds {
        Builds::Redirected
    }
}

impl Both {
    pub fn shared() -> Both {
        Both { checked: None, is_shared: true }
    }

    /// The toolkit's `warpSize` is 32. Code that takes a warp for a wavefront needs HIP's own.
    fn give_width<'a>(&self, mut rewrite: Rewrite<'a>, draft: &mut Draft<'a>) {
        (rewrite.steps, rewrite.support) = (Vec::new(), None);
        if draft.model.warp() == Warp::Native {
            rewrite.replace(rewrite.token, WAVEFRONT_SIZE);
            rewrite.support = Some(WAVEFRONT_SIZE.header);
        }
        self.write(rewrite, "the width of a wavefront", draft);
    }

    /// What is left of the rewrite is written. A check reports it too.
    fn write<'a>(&self, mut rewrite: Rewrite<'a>, what: &str, draft: &mut Draft<'a>) {
        if let Some((_, command)) = self.checked.as_ref().filter(|_| !rewrite.steps.is_empty()) {
            rewrite.report(&NEEDS_EDIT, format!("no header can bridge {what}")).help = format!("run `{command}`");
        }
        // A file that is included inside braces can't include a support header for itself.
        if draft.model.context.role.is_nested
            && rewrite.support.is_some_and(|it| !self.is_shared && !brings_library(it.name(), draft))
        {
            self.hold(None, &rewrite, draft);
            rewrite.support = None;
        }
        // A condition has no copy.
        let can_hide = rewrite.token.directive().is_none_or(|line| line.name == b"define");
        match rewrite.support.filter(|_| self.is_shared && !rewrite.steps.is_empty()) {
            Some(header) if can_hide => {
                if !brings_library(header.name(), draft) {
                    self.hold(None, &rewrite, draft);
                    rewrite.support = None;
                }
                draft.write_hidden(rewrite, header);
            }
            shown => {
                draft.shows_helpers |= shown.is_some();
                draft.write(rewrite);
            }
        }
    }

    /// The draft notes what the toolkit must hold for a rewrite. A check reports it if the toolkit lacks it.
    fn hold(&self, row: Option<&Row>, rewrite: &Rewrite, draft: &mut Draft) {
        let Some(entry) = Contents::entry(draft.model.goal.source(), row, rewrite.support.map(SupportHeader::name))
        else {
            return;
        };
        if let Some((_, command)) = self.checked.as_ref().filter(|(contents, _)| !contents.uses.contains(&entry)) {
            let message = format!("the toolkit doesn't cover `{}` yet", rewrite.token.shown());
            let finding = draft.model.finding(&STALE_GENERATED, rewrite.token.alone(), message);
            draft.findings.push(Finding { help: format!("run `{command}`"), ..finding });
        }
        draft.note_name(&entry);
    }
}

/// Without a signature the toolkit has only a macro, which leaves the arguments as they are. A missing cast can't hide.
fn is_beyond_a_wrapper(row: &Row) -> bool {
    let mut adapters = row.calls.iter().chain([row]).flat_map(|row| &row.adapt);
    adapters.any(|adapter| {
        matches!(adapter, Adapter::Wrap { .. } | Adapter::Drop { .. } | Adapter::Insert { only_in_c: false, .. })
    }) && !row.signatures().any(|signature| signature.is_spellable())
}

fn brings_library(name: &str, draft: &Draft) -> bool {
    let goal = draft.model.goal;
    let texts = support::with_dependencies([name]).into_iter().filter(|(name, _)| *name != "backend");
    let mut included =
        texts.flat_map(|(_, text)| text.lines().filter_map(|line| line.strip_prefix("#include <")?.strip_suffix('>')));
    included.any(|header| goal.target_table.header(header.as_bytes()).is_some())
}

/// A renaming keeps only the steps that its macro can't take, which remove a tag or cast arguments.
fn keep_steps_beyond_a_macro(rewrite: &mut Rewrite, row: Option<&Row>, draft: &Draft) {
    let is_bare = matches!(rewrite.intent, Intent::Rename(_))
        && row.is_some_and(|row| row.adapt.is_empty() && row.calls.is_empty());
    let name = rewrite.token;
    rewrite.steps.retain(|step| match step {
        Step::Replace(span, _) => {
            (is_bare || row.is_some_and(|row| row.unqualified))
                && span.end <= name.span().start
                && draft.model.file.language != Language::C
        }
        Step::Wrap(code, ..) => is_bare && code.first() != name,
        _ => false,
    });
}

/// The toolkit's macro would rename the project's own name too, unless only calls need it.
fn keep_apart<'a>(mut rewrite: Rewrite<'a>, row: &Row, draft: &mut Draft<'a>) {
    if row.kind == Kind::Function && rewrite.token.call().is_none() {
        return draft.note_name(&Contents::only_called(&row.name));
    }
    let (name, to) = (&row.name, row.to.as_deref().unwrap_or_default());
    let message = format!("the project declares both `{name}` and `{to}`, and the toolkit makes them one name");
    let finding = rewrite.report(&AMBIGUOUS_NAME, message);
    (finding.severity, finding.help) = (Severity::Error, "rename one of them".into());
    draft.write(rewrite);
}
