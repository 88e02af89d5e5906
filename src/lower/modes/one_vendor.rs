//! With `--to hip` and `--to cuda`, every rewrite is written in the target's own names.

use super::{Builds, Mode};
use crate::lower::text::Draft;
use crate::rules::Rewrite;

pub struct OneVendor(pub Builds);

impl Mode for OneVendor {
    fn lower<'a>(&self, rewrite: Rewrite<'a>, draft: &mut Draft<'a>) {
        draft.note_library(&rewrite);
        draft.write(rewrite);
    }

    fn leaves_ported_code(&self) -> bool {
        true
    }

    fn builds(&self) -> Builds {
        self.0
    }
}
