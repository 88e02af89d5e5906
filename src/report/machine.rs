//! Programs read diagnostics in these formats: JSON, SARIF and GitHub's annotations.

use crate::base::{Diagnostic, Severity, printable};
use crate::rules;
use serde_json::{Value, json};
use std::io::{self, Write};

fn write_json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

pub fn json(out: &mut impl Write, diagnostics: &[Diagnostic], details: Value) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Report<'a> {
        diagnostics: &'a [Diagnostic],
        #[serde(flatten)]
        details: Value,
    }
    write_json(out, &Report { diagnostics, details })
}

fn percent_encoded(text: &str, is_special: impl Fn(char) -> bool) -> String {
    let escaped = |c: char| c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect();
    text.chars().map(|c| if is_special(c) { escaped(c) } else { c.to_string() }).collect()
}

pub fn github(out: &mut impl Write, diagnostic: &Diagnostic) -> io::Result<()> {
    let Diagnostic { path, line, column, rule, severity, message, help, .. } = diagnostic;
    let command = if *severity == Severity::Note { "notice" } else { severity.name() };
    let path = percent_encoded(&printable(path), |c| "%:,".contains(c));
    let text = percent_encoded(&printable(&format!("{message}; {help}")), |c| c == '%');
    writeln!(out, "::{command} file={path},line={line},col={column},title=gpuport {rule}::{text}")
}

pub fn sarif(out: &mut impl Write, diagnostics: &[Diagnostic]) -> io::Result<()> {
    let rules = rules::all_lints().iter().map(|rule| {
        json!({
            "id": rule.name,
            "fullDescription": { "text": rule.explanation },
            "help": { "text": rule.help },
            "defaultConfiguration": { "level": rule.severity },
        })
    });
    let results = diagnostics.iter().map(|diagnostic| {
        let scheme = if diagnostic.path.starts_with('/') { "file://" } else { "" };
        let uri = percent_encoded(&diagnostic.path, |c| !c.is_ascii_alphanumeric() && !"/-._~".contains(c));
        json!({
            "ruleId": diagnostic.rule,
            "level": diagnostic.severity,
            "message": { "text": format!("{}; {}", diagnostic.message, diagnostic.help) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": format!("{scheme}{uri}") },
                "region": { "startLine": diagnostic.line, "startColumn": diagnostic.column },
            } }],
        })
    });
    let driver = json!({ "name": "gpuport", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules) });
    let run =
        json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": Vec::from_iter(results) });
    write_json(
        out,
        &json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] }),
    )
}
