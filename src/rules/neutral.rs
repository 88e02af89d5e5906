//! Code that goes through a compatibility header: how it gets there, and what keeps it there.

use super::Rule;
use crate::base::Severity;
use crate::base::Vendor;
use crate::base::spelling::map_words;
use crate::lower::header::naming::{is_common, prefixed};
use crate::lower::options::Purpose;
use crate::model::{Hit, Meaning, Pass};
use crate::table::{Kind, Row};

pub static NEEDS_EDIT: Rule = Rule {
    name: "needs-edit",
    severity: Severity::Error,
    help: "change this line as `gpuport convert --diff` shows, under a test of the vendor's macro if need be",
    explanation: "`gpuport header` reports this where `convert` rewrites more than a name, since no header can do that.",
    example: None,
};

pub static DIRECT_VENDOR_CALL: Rule = Rule {
    name: "direct-vendor-call",
    severity: Severity::Error,
    help: "use the neutral header's name, so that the code builds for both vendors",
    explanation: "The project has a neutral header, and this code names one vendor's API outside it. The header is the \
        one that `neutral-header` in `gpuport.toml` names, or one from `gpuport header` in the style prefix, namespace \
        or traits.",
    example: None,
};

/// The key of the header among the support headers.
pub const HEADER: &str = "";

/// With neutral names, writes the one for a row of CUDA's and returns true.
pub fn rename(pass: &mut Pass, at: usize, row: &Row) -> bool {
    let Purpose::Neutral(prefix) = &pass.options.purpose else { return false };
    if pass.options.target == Vendor::Cuda {
        return false;
    }
    if row.to.is_none() {
        super::names::counterpart(pass, at, row);
    } else if !row.is_qualified {
        pass.replace(at, prefixed(prefix, row));
    }
    pass.note_name(row);
    pass.require(HEADER, at);
    true
}

/// HIP code becomes neutral by way of CUDA: the text of each of its edits goes through this.
pub fn from_cuda(pass: &mut Pass, prefix: &str, text: &str, at: usize) -> String {
    let table = &pass.options.target_table;
    let row_of = |word: &str| {
        table.get(word.as_bytes()).filter(|row| {
            row.to.is_some() && !is_common(row) && !matches!(row.kind, Kind::Field | Kind::Namespace)
                || row.name == "cub"
        })
    };
    for row in text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter_map(row_of) {
        pass.names.insert(row.name.clone());
        pass.require(HEADER, at);
    }
    map_words(text, |word| row_of(word).map(|row| prefixed(prefix, row)))
}

/// With neutral names, puts the header in place of a vendor's include and returns true.
pub fn replace_include(pass: &mut Pass, hit: Hit) -> bool {
    let source = pass.source;
    let Some(line) = source
        .directive_at(hit.at)
        .filter(|line| matches!(pass.options.purpose, Purpose::Neutral(_)) && line.name == b"include")
    else {
        return false;
    };
    let line_start = source.line_start(source.span(line.start).start);
    let is_bare = source.span(hit.at).end == source.span(line.end).start
        && source.text[line_start..source.span(line.start).start].trim_ascii().is_empty();
    match pass.included_support.get(HEADER) {
        _ if !hit.is_renamed(source) => {}
        Some(&earlier) if is_bare && super::placement::covers(pass.unit, earlier, &(hit.at..hit.at + 1)) => {
            let end = source.span(line.end).start;
            pass.edit(
                line_start..source.text.len().min(end + 1 + usize::from(source.text[end..].starts_with(b"\r\n"))),
                "",
            );
        }
        _ => {
            pass.edit(source.span(hit.at), format!("\"{}\"", pass.context.neutral_path));
            pass.included_support.insert(HEADER.into(), hit.at);
            pass.require(HEADER, hit.at);
        }
    }
    true
}

pub fn check_direct_calls(pass: &mut Pass) {
    let (source, unit) = (pass.source, pass.unit);
    let Some(header) = &pass.context.neutral_header else { return };
    let is_api = |hit: &Hit| {
        matches!(hit.row.kind, Kind::Function | Kind::Type | Kind::Constant)
            && hit.is_renamed(source)
            && !source.spelling(hit.at).starts_with(b"__")
    };
    for hit in unit.live_hits().filter(is_api) {
        if pass.meaning(hit) == Meaning::Vendors {
            let message = format!(
                "`{}` is {}'s own name, and the project has {header}",
                source.shown(hit.at),
                pass.options.source()
            );
            pass.report(&DIRECT_VENDOR_CALL, hit.at, message);
        }
    }
}
