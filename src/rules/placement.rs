//! Where new lines go: includes, and directives around code.

use crate::model::{Pass, Unit};
use crate::syntax::{Directive, Source, Tokens, before, bom_length};
use crate::table::Kind;
use bstr::ByteSlice;

/// Whether a build that compiles any of `uses` also compiles the token at `at`.
pub fn covers(unit: &Unit, at: usize, uses: &Tokens) -> bool {
    unit.conditionals.branch_at(at).is_none_or(|branch| {
        let body = &unit.conditionals.branches[branch].body;
        body.start <= uses.start && uses.end <= body.end
    })
}

/// Adds an include after the vendor's headers that come before `uses`, or else at the top.
pub fn add_include(pass: &mut Pass, lines: &str, uses: &Tokens) {
    let (source, unit, options) = (pass.source, pass.unit, pass.options);
    let is_vendors = |at: usize| {
        let path = source.header_path(at);
        options.table.header(path).or(options.target_table.header(path)).is_some_and(|row| row.kind == Kind::Header)
    };
    let earlier = source.header_names().take_while(|&at| at < uses.start).filter(|&at| !source.is(before(at), b'('));
    let fitting = earlier.filter(|&at| is_vendors(at) && covers(unit, at, uses) && !source.is_in_brackets(at));
    // A project's macros are often named like the helpers' parameters, so the helpers come before those.
    let first_macro = source.directives().find(|&line| source.define(line).is_some() && !is_preamble(unit, line));
    let mut fitting =
        fitting.enumerate().take_while(|&(index, at)| index == 0 || first_macro.is_none_or(|line| at < line.start));
    match fitting.by_ref().last().and_then(|(_, at)| source.directive_at(at)) {
        Some(line) => pass.insert_before(line.end, format!("{}{lines}", source.newline())),
        None => {
            // Code that only some builds compile must not give the others a GPU header.
            let branches = std::iter::successors(unit.conditionals.branch_at(uses.start), |&branch| {
                unit.conditionals.branches[branch].parent
            });
            let mut around = branches
                .filter(|&branch| Some(branch) != unit.conditionals.guard)
                .map(|branch| &unit.conditionals.branches[branch])
                .take(64);
            match around.find(|branch| {
                uses.end <= branch.body.end
                    && !source.is_in_brackets(branch.directive.start)
                    && source.statement_start(branch.directive.start) == branch.directive.start
                    && !source.is_word(before(branch.directive.start))
            }) {
                Some(branch) => pass.insert_before(branch.directive.end, format!("{}{lines}", source.newline())),
                None => add_at_top(pass, lines, uses),
            }
        }
    }
}

/// A line that stays ahead of every include: the guard, `#pragma once`, and macros that configure headers.
fn is_preamble(unit: &Unit, line: Directive) -> bool {
    let source = &unit.source;
    let guard = unit.conditionals.guard.map(|guard| &unit.conditionals.branches[guard]);
    let name = source.spelling(line.start + 2);
    let configures =
        ["_", "HIP", "CUDA_API_", "NOMINMAX", "WIN32_"].iter().any(|start| name.starts_with(start.as_bytes()));
    guard.is_some_and(|guard| line.start == guard.directive.start || line.start == guard.body.start)
        || line.name == b"pragma" && name == b"once"
        || line.name == b"define" && configures && line.end <= line.start + 4
}

/// Adds an include before everything but the opening comments and the preamble.
pub fn add_at_top(pass: &mut Pass, lines: &str, uses: &Tokens) {
    let (source, unit) = (pass.source, pass.unit);
    let newline = source.newline();
    let mut first = 0;
    while let Some(line) = source.directive_at(first).filter(|&line| is_preamble(unit, line) && line.end < uses.start) {
        first = line.end + 1;
    }
    let start = source.span(first).start;
    let starts_line = source.text[source.line_start(start)..start].trim_ascii().is_empty();
    if source.directive_at(first).is_some_and(|line| line.name == b"include") && starts_line {
        let offset = source.line_start(start);
        pass.insert_lines(offset, format!("{lines}{newline}"));
    } else if first > 0 {
        pass.insert_before(first - 1, format!("{newline}{lines}"));
    } else {
        let offset = after_file_comment(source, start);
        pass.insert_lines(offset, format!("{lines}{newline}"));
    }
}

/// The end of the comments that describe the file. A comment that touches the first declaration describes that.
fn after_file_comment(source: &Source, code: usize) -> usize {
    let mut offset = bom_length(source.text);
    let (mut found, mut in_block) = (offset, false);
    for line in source.text[offset..source.line_start(code).max(offset)].lines_with_terminator() {
        offset += line.len();
        if let Some(close) = line.rfind("*/") {
            in_block = line[close + 2..].contains_str("/*");
        } else {
            in_block |= line.trim_start().starts_with(b"/*");
        }
        if !in_block && line.trim_ascii().is_empty() {
            found = offset;
        }
    }
    let is_licence =
        source.text[found..offset].contains_str("opyright") || source.text[found..offset].contains_str("SPDX");
    if is_licence && !in_block { offset } else { found }
}

/// Puts directives on lines of their own around some tokens.
pub fn surround(pass: &mut Pass, tokens: &Tokens, opening: &str, closing: &str) {
    let (source, newline) = (pass.source, pass.source.newline());
    let (first, last) = (source.span(tokens.start).start, source.span(tokens.end - 1).end);
    let [opening, closing] = [opening, closing].map(|text| text.replace('\n', newline));
    if source.starts_line(tokens.start) {
        let start = first - source.indentation(tokens.start).len();
        pass.edit(start..start, format!("{opening}{newline}"));
    } else {
        pass.edit(first..first, format!("{newline}{opening}{newline}"));
    }
    if source.ends_line(tokens.end - 1) {
        let end = memchr::memchr2(b'\r', b'\n', &source.text[last..]).map_or(source.text.len(), |length| last + length);
        pass.edit(end..end, format!("{newline}{closing}"));
    } else {
        pass.edit(last..last, format!("{newline}{closing}{newline}"));
    }
}
