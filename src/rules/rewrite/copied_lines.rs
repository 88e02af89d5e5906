//! A tree that serves both vendors has copies of some lines, with edits for the target. A copy whose original has changed
//! goes, and so does every copy on the way to one vendor. The original is then converted as any code is.
//!
//! ```cuda
//! #ifdef __HIP__ // gpuport copy: shifts 000000
//! __device__ int one() { return 1 << gpuport_count(0); }
//! #else
//! __device__ int one() { return 1; }
//! #endif
//! ```
//! ```hip
//! __device__ int one() { return 1; }
//! ```

use crate::model::SourceFile;
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::syntax::copies::Copied;
use crate::table::support::SupportHeader;

pub static RULE: Rule = Rule::new(Phase::Structure, &[Trigger::Text(|file, _| copies(file).next().is_some(), renew)]);

fn copies<'a>(file: &'a SourceFile) -> impl Iterator<Item = Copied<'a>> {
    file.conditionals.chains.iter().filter_map(|chain| file.conditionals.copied(&file.source, chain))
}

fn renew(pass: &mut Pass) {
    let source = &pass.file.source;
    for Copied { copy, original, headers, .. } in copies(pass.file) {
        let opening = source.token(copy.directive.start);
        if !pass.file.status(copy.body.start).is_foreign {
            for header in headers.into_iter().filter_map(SupportHeader::named) {
                pass.require(header, opening, "this copy");
            }
        } else if let Some(closing) =
            source.directive_at(original.body.end).filter(|_| pass.file.is_live(source.token(original.body.start)))
        {
            let mut rewrite = pass.reshape(opening, "a copy whose original has changed");
            rewrite.replace_bytes(source.lines_between(copy.directive, original.directive), "");
            rewrite.replace_bytes(source.lines_between(closing, closing), "");
            pass.emit(rewrite);
        }
    }
}
