//! A macro may paste names together. Its uses, in any file, say which names those are.
//!
//! ```cuda
//! #define CALL(name) cuda##name
//! void drop(void *p) { CALL(Free)(p); }
//! ```
//! ```hip
//! #define CALL(name) hip##name
//! void drop(void *p) { CALL(Free)(p); }
//! ```

use crate::base::{Finding, Severity};
use crate::model::{PasteVerdict, PastedPart};
use crate::rules::common::lints::PASTED_NAME;
use crate::rules::common::{Intent, Pass, Phase, Rule, Trigger};
use rustc_hash::FxHashMap;

pub static RULE: Rule =
    Rule::new(Phase::Structure, &[Trigger::Role(|role| role.has_pasted_parts, convert)]).reports(&[&PASTED_NAME]);

fn convert(pass: &mut Pass) {
    let (model, source) = (pass.model, pass.model.source);
    let mut replaced = FxHashMap::default();
    for PastedPart { span, verdict } in model.context.pasted.iter().filter(|part| part.span.end <= source.text.len()) {
        let token = source.token(source.token_from(span.start));
        if !model.file.is_live(token) {
            continue;
        }
        let error = |message: String| Finding::new(&PASTED_NAME, span.clone(), message);
        let of_prefix = |fault: &str| error(format!("`{}##` {fault}", token.shown()));
        let (intent, new, finding) = match verdict {
            PasteVerdict::Prefix { new, names } => (Intent::PastePrefix(names), Some(new), None),
            PasteVerdict::UnusedPrefix { new } => {
                let finding =
                    of_prefix("got the target's prefix, and no use of the macro was found to check that against");
                (Intent::Edit, Some(new), Some(Finding { severity: Severity::Warning, ..finding }))
            }
            PasteVerdict::MixedPrefix => {
                (Intent::Edit, None, Some(of_prefix("makes both the vendor's names and the project's")))
            }
            PasteVerdict::PastLimit(limit) => {
                (Intent::Edit, None, Some(of_prefix(&format!("is past the limit of {limit} pasted names"))))
            }
            PasteVerdict::Rest { name, new } => {
                let message = || format!("pasting makes `{name}`, which needs more than a new prefix");
                (Intent::PasteRest, new.as_ref(), new.is_none().then(|| error(message())))
            }
        };
        let mut rewrite = pass.rewrite(token, intent);
        rewrite.findings.extend(finding);
        match new.map(|new| (new, replaced.insert(span.start, new))) {
            Some((new, None)) => rewrite.replace_bytes(span.clone(), new.as_str()),
            Some((new, Some(earlier))) if earlier != new => {
                rewrite.report(&PASTED_NAME, "this argument is pasted into names that need different changes".into());
            }
            _ => {}
        }
        pass.emit(rewrite);
    }
}
