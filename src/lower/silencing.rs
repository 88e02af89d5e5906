//! Comments can silence findings. A comment that does nothing is reported.

use crate::base::general_lints::{BAD_COMMENT, UNUSED_IGNORE};
use crate::base::{Finding, shortened};
use crate::model::comments::{Comments, Ignore};
use crate::rules::{lint_named, suggest_lint};

/// `is_judged` tells whether the run looked at the line that starts at an offset, so an ignore could have been used.
pub fn apply_comments(comments: &Comments, findings: &mut Vec<Finding>, is_judged: impl Fn(usize) -> bool) {
    let (ignores, mut is_used) = (&comments.ignores, vec![false; comments.ignores.len()]);
    findings.retain(|finding| {
        let first = ignores.partition_point(|ignore| ignore.line.end <= finding.span.start);
        let here = (first..ignores.len()).take_while(|&index| ignores[index].line.contains(&finding.span.start));
        let fitting = here.filter(|&index| ignores[index].rule.as_ref().is_none_or(|rule| rule == finding.rule.name));
        fitting.map(|index| is_used[index] = true).count() == 0
    });
    for (Ignore { mark, line, rule }, _) in ignores.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        match rule {
            Some(name) if lint_named(name).is_none() => {
                let finding =
                    Finding::new(&BAD_COMMENT, mark.clone(), format!("there is no rule `{}`", shortened(name)));
                findings.push(Finding { help: suggest_lint(&shortened(name)), ..finding });
            }
            _ if !is_judged(line.start) => {}
            Some(name) => findings.push(Finding::new(
                &UNUSED_IGNORE,
                mark.clone(),
                format!("this line has no `{name}` to ignore"),
            )),
            None => findings.push(Finding::new(&UNUSED_IGNORE, mark.clone(), "this line has nothing to ignore".into())),
        }
    }
    for (mark, message) in &comments.mistakes {
        let help = "write `gpuport: ignore[rule]`, or a pair of `gpuport: off` and `gpuport: on`".into();
        findings.push(Finding { help, ..Finding::new(&BAD_COMMENT, mark.clone(), message.clone()) });
    }
}
