//! Each construct that a file can't do without gets one error, in place of one for each of its lines.

use crate::base::{Finding, Severity};
use crate::table::facts::CONSTRUCT;

/// The findings are in order.
pub fn gather(findings: &mut Vec<Finding>) {
    for construct in CONSTRUCT {
        let is_part = |finding: &Finding| {
            finding.severity != Severity::Note && finding.subject.as_ref().is_some_and(|it| construct.marks.has(&**it))
        };
        let Some(first) = findings.iter().position(is_part) else { continue };
        let others = findings.extract_if(first + 1.., |finding| is_part(finding)).count();
        findings[first].help = construct.help.into();
        if others > 0 {
            findings[first].message += &format!(", like {others} more in this file for {}", construct.name);
        }
    }
}
