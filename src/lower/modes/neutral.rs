//! With `--to neutral`, names get a prefix of no vendor, and one header builds them for both.
//!
//! The neutral names follow CUDA's. So CUDA code only has its names respelled, and HIP code goes by way of CUDA.

use super::{HeaderPlan, Mode};
use crate::base::{Finding, Vendor};
use crate::lower::header::naming::prefixed;
use crate::lower::header::{Style, parts};
use crate::lower::text::{Draft, Spelling};
use crate::model::{Goal, Use};
use crate::rules::lints::PASTED_NAME;
use crate::rules::{Intent, Rewrite};
use crate::syntax::Include;
use crate::table::Row;

pub struct Neutral {
    pub prefix: String,
    /// The path starts at the root of the tree.
    pub header: String,
}

impl Mode for Neutral {
    fn renamed_versions(&self, goal: &Goal) -> Vec<(String, i64)> {
        if goal.source() != Vendor::Cuda {
            return Vec::new();
        }
        (goal.table.rows().filter_map(|(_, row)| Some((row, row.value?))))
            .map(|(row, value)| (prefixed(&self.prefix, row), value))
            .collect()
    }

    fn lower<'a>(&self, mut rewrite: Rewrite<'a>, draft: &mut Draft<'a>) {
        let (token, is_cuda) = (rewrite.token, draft.model.goal.source() == Vendor::Cuda);
        match rewrite.intent {
            Intent::Rename(row) if is_cuda => return self.respell(rewrite, row, draft),
            Intent::Include(row) if token.directive().is_some_and(|line| line.name == b"include") => {
                if (Use { token, row }).is_renamed() {
                    draft.include_header_for(Include { name: token }, parts::of(row));
                }
                return;
            }
            Intent::Use(row) | Intent::Include(row) if is_cuda => draft.note_name(&row.name),
            Intent::Runtime { is_implicit } => {
                if is_implicit && !draft.includes_header() {
                    draft.need_header(parts::MAIN, token.at);
                }
                return;
            }
            Intent::PastePrefix(_) => {
                let message = format!("`{}##` makes the vendor's names, and needs the neutral prefix", token.shown());
                (rewrite.steps, rewrite.findings) =
                    (Vec::new(), vec![Finding::new(&PASTED_NAME, token.span(), message)]);
            }
            Intent::PasteRest | Intent::OneWay => return,
            _ => {}
        }
        draft.write(rewrite);
    }

    fn spelling(&self) -> Spelling<'_> {
        Spelling::Neutral(&self.prefix)
    }

    fn header(&self) -> Option<HeaderPlan<'_>> {
        let file_name = self.header.clone();
        let prefix = if self.prefix == "gpu" { String::new() } else { format!(" --prefix {}", self.prefix) };
        let quoted = shlex::try_quote(&file_name).unwrap_or_default();
        let command = format!("gpuport header --emit {quoted} --style prefix{prefix} .");
        Some(HeaderPlan { file_name, style: Style::Prefix, stem: &self.prefix, command })
    }
}

impl Neutral {
    /// The header adapts the calls and holds the helpers, so only the name changes.
    fn respell<'a>(&self, mut rewrite: Rewrite<'a>, row: &Row, draft: &mut Draft<'a>) {
        draft.note_name(&row.name);
        draft.need_header(parts::of(row), rewrite.token.at);
        (rewrite.steps, rewrite.support) = (Vec::new(), None);
        if row.to.is_some() {
            rewrite.findings.clear();
            if !row.is_qualified {
                rewrite.replace(rewrite.token, prefixed(&self.prefix, row));
            }
        }
        draft.write(rewrite);
    }
}
