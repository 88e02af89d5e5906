//! This mode is `--to both` for a PyTorch extension. PyTorch renames the sources itself for ROCm, and its headers must
//! not see a toolkit's macros for warps and compilers. So the sources call the helpers, and keep every other name.

use super::{Both, Builds, Mode};
use crate::lower::text::Draft;
use crate::model::ARCH;
use crate::rules::{Intent, Part, Rewrite, Step};
use crate::table::support::{GATES, Helper};
use crate::table::{Kind, Row};

const CUDA_ARCH: Helper = GATES.helper("GPUPORT_CUDA_ARCH");

#[derive(Default)]
pub struct Pytorch(pub Both);

impl Mode for Pytorch {
    fn lower<'a>(&self, mut rewrite: Rewrite<'a>, draft: &mut Draft<'a>) {
        match rewrite.intent {
            Intent::Include(row) if rewrite.support.is_none() => {
                self.0.hold(Some(row), &rewrite, draft);
                rewrite.steps.clear();
            }
            Intent::Rename(row) if row.name == ARCH && rewrite.beyond_headers.is_none() => {
                rewrite.steps = vec![Step::Replace(rewrite.token.span(), CUDA_ARCH.into())];
                rewrite.support = Some(CUDA_ARCH.header);
            }
            Intent::Rename(row) | Intent::Use(row) if row.kind != Kind::Guard => {
                self.keep_name(row, &mut rewrite, draft)
            }
            Intent::Edit | Intent::Types => {
                rewrite.steps.retain(|step| rewrite.beyond_headers.is_some() || !matches!(step, Step::IncludeFirst(_)))
            }
            Intent::Rename(_) | Intent::Use(_) | Intent::Include(_) => {}
            _ => return self.0.lower(rewrite, draft),
        }
        let text = draft.model.source.text;
        let is_change = |step: &Step| match step {
            Step::Replace(span, new) => text[span.clone()] != *draft.spell(new, span.start).as_bytes(),
            Step::Launch(_) => rewrite.beyond_headers.is_some(),
            _ => true,
        };
        rewrite.steps = std::mem::take(&mut rewrite.steps).into_iter().filter(is_change).collect();
        let what = rewrite.beyond_headers.unwrap_or("this in a PyTorch extension");
        self.0.write(rewrite, what, draft);
    }

    fn finish(&self, draft: &mut Draft) {
        self.0.finish(draft);
    }

    fn leaves_ported_code(&self) -> bool {
        true
    }

    fn keeps_source_names(&self) -> bool {
        true
    }

    fn builds(&self) -> Builds {
        Builds::Redirected
    }
}

impl Pytorch {
    /// The toolkit has the names that PyTorch doesn't know.
    fn keep_name(&self, row: &Row, rewrite: &mut Rewrite, draft: &mut Draft) {
        let (name, is_edit) = (rewrite.token.span(), rewrite.beyond_headers.is_some());
        let is_targets = |step: &Step| matches!(step, Step::Replace(span, new) if *span == name && !is_edit && !matches!(new.0[..], [Part::Helper(_), ..]));
        if rewrite.steps.extract_if(.., |step| is_targets(step)).count() > 0 && row.support.is_none() {
            let support = rewrite.support.take();
            self.0.hold(Some(row), rewrite, draft);
            rewrite.support = support;
        }
    }
}
