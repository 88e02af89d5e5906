//! People read diagnostics in these formats.

use crate::base::{Diagnostic, Severity, printable};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstyle::AnsiColor;
use std::io::{self, Write};

pub fn concise(out: &mut impl Write, diagnostic: &Diagnostic) -> io::Result<()> {
    let Diagnostic { path, line, column, rule, severity, message, help, .. } = diagnostic;
    let colour = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    let style = colour.on_default().bold();
    let [path, message, help] = [path, message, help].map(|text| printable(text));
    writeln!(out, "{path}:{line}:{column}: {style}{}[{rule}]{style:#}: {message}; {help}", severity.name())
}

pub fn full(out: &mut impl Write, diagnostic: &Diagnostic) -> io::Result<()> {
    let Diagnostic { path, line, column, rule, severity, message, help, excerpt, .. } = diagnostic;
    let level = match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let [path, message, help] = [path, message, help].map(|text| printable(text));
    let group = Group::with_title(level.primary_title(message).id(*rule));
    let group = if excerpt.text.is_empty() {
        group.element(Origin::path(path).line(*line).char_column(*column))
    } else {
        let marked = AnnotationKind::Primary.span(excerpt.marked.clone());
        group.element(Snippet::source(&excerpt.text).path(path).line_start(*line).annotation(marked))
    };
    writeln!(out, "{}\n", Renderer::styled().render(&[group.element(Level::HELP.message(help))]))
}
