//! The HTML report shows the estimate and the diagnostics on one page, with no script and nothing to load.

use super::statistics::{Count, Statistics};
use crate::base::{Diagnostic, Result, printable, refuse};
use std::fmt::Write;
use std::path::Path;

const START: &str = "<!doctype html>\n<!-- Written by gpuport -->\n";
const HEAD: &str = r#"<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Porting report</title>
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
body { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
table { width: 100%; border-spacing: 0 0.2rem; table-layout: fixed; }
th { width: 38%; text-align: left; font-weight: normal; }
td:nth-child(2) { width: 4rem; padding-right: 0.8rem; text-align: right; }
.track { background: #8883; border-radius: 3px; }
.bar { height: 1.1rem; min-width: 2px; background: #2f78c4; border-radius: 3px; }
summary { cursor: pointer; font-weight: 600; padding: 0.3rem 0; }
article { margin: 0.6rem 0; padding-left: 0.8rem; border-left: 4px solid #2f78c4; }
article.error { border-color: #d23c3c; }
article.warning { border-color: #d99a06; }
article p { margin: 0.2rem 0; }
pre { margin: 0; padding: 0.5rem; overflow-x: auto; background: #8882; }
</style>
<h1>Porting report</h1>
"#;

/// The chart of files stops here. The list below it has them all.
const LONGEST_CHART: usize = 20;

fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn chart(title: &str, counts: &[Count]) -> String {
    let Some(largest) = counts.first() else { return String::new() };
    let bar = |Count { name, count }: &Count| {
        format!(
            "<tr><th scope=\"row\">{}<td>{count}<td><div class=\"bar\" style=\"width: {}%\"></div>\n",
            escaped(name),
            count * 100 / largest.count
        )
    };
    format!("<h2>{title}</h2>\n<table>\n{}</table>\n", counts.iter().map(bar).collect::<String>())
}

fn page(statistics: &Statistics, diagnostics: &[Diagnostic]) -> String {
    let mut page = format!("{START}{HEAD}<p>{}.</p>\n", statistics.headline());
    let _ = writeln!(
        page,
        "<div class=\"track\"><div class=\"bar\" style=\"width: {}%\"></div></div>",
        statistics.percent_converted
    );
    page += &chart("Errors and warnings by rule", &statistics.by_rule);
    page += &chart("Files with the most", &statistics.by_file[..statistics.by_file.len().min(LONGEST_CHART)]);
    page += if diagnostics.is_empty() { "<p>Nothing is left to do by hand.</p>\n" } else { "<h2>Lines</h2>\n" };
    for file in diagnostics.chunk_by(|left, right| left.path == right.path) {
        let open = if diagnostics.len() <= 200 { " open" } else { "" };
        let _ = writeln!(page, "<details{open}><summary>{} ({})</summary>", escaped(&file[0].path), file.len());
        for Diagnostic { line, rule, severity, message, help, excerpt, .. } in file {
            let (text, marked, severity) = (&excerpt.text, excerpt.marked.clone(), severity.name());
            let [lead, marked, rest] =
                [text[..marked.start].trim_start(), &text[marked.clone()], &text[marked.end..]].map(escaped);
            let _ = writeln!(
                page,
                "<article class=\"{severity}\"><p>Line {line}, {severity} <b>{rule}</b>: {}</p>",
                escaped(message)
            );
            let _ =
                writeln!(page, "<pre>{lead}<mark>{marked}</mark>{rest}</pre><p>Help: {}</p></article>", escaped(help));
        }
        page += "</details>\n";
    }
    page
}

pub fn write(path: &Path, statistics: &Statistics, diagnostics: &[Diagnostic]) -> Result<()> {
    if path.is_file()
        && std::fs::read(path).is_ok_and(|existing| !existing.is_empty() && !existing.starts_with(START.as_bytes()))
    {
        return refuse(format!("gpuport didn't write {}: remove it, or choose another name", path.display()));
    }
    crate::tree::output::files::write_named(path, page(statistics, diagnostics).as_bytes())
}
