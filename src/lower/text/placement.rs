//! This module decides where new includes go.

use super::draft::{Draft, Order};
use crate::base::bom_length;
use crate::model::SourceFile;
use crate::syntax::{Branch, Directive, Include, LOOKAROUND, Source, Tokens};
use crate::table::Kind;
use crate::table::names::CONFIGURING_MACROS;
use bstr::ByteSlice;

/// The token `at` covers `uses` if every build that compiles any of them compiles it too.
pub fn covers(file: &SourceFile, at: usize, uses: &Tokens) -> bool {
    file.conditionals.branch_at(at).is_none_or(|branch| {
        let body = &file.conditionals.branches[branch].body;
        body.start <= uses.start && uses.end <= body.end
    })
}

impl<'a> Draft<'a> {
    /// The include goes after the vendor's headers that come before `uses`, or else as far up as it can go.
    pub(super) fn add_include(&mut self, lines: &str, uses: &Tokens) {
        match self.last_vendor_include(uses).or_else(|| self.branch_around(uses)) {
            Some(line) => self.add_after(line, lines),
            None => self.add_at_top(lines, uses.start),
        }
    }

    pub(super) fn add_after(&mut self, line: Directive, lines: &str) {
        let source = self.model.source;
        self.insert(source.span(line.end).start, Order::EndsLine, format!("{}{lines}", source.newline()));
    }

    fn last_vendor_include(&self, uses: &Tokens) -> Option<Directive<'a>> {
        let (source, file, goal) = (self.model.source, self.model.file, self.model.goal);
        let is_fitting = |include: &Include| {
            let row = goal.table.header(include.path()).or(goal.target_table.header(include.path()));
            row.is_some_and(|row| row.kind == Kind::Header)
                && !include.is_test()
                && !self.removed.contains(&include.name.at)
                && covers(file, include.name.at, uses)
                && !source.is_in_brackets(include.name.at)
        };
        let mut fitting = source.includes().take_while(|include| include.name.at < uses.start).filter(is_fitting);
        // A project's macros are often named like the helpers' parameters, so the helpers come before those.
        let first_macro = source.directives().find(|&line| source.define(line).is_some() && !is_preamble(file, line));
        let first = fitting.next()?;
        let later = fitting.take_while(|include| first_macro.is_none_or(|line| include.name.at < line.start));
        later.last().unwrap_or(first).name.directive()
    }

    /// Code that only some builds compile must not give the others a GPU header.
    fn branch_around(&self, uses: &Tokens) -> Option<Directive<'a>> {
        let (source, conditionals) = (self.model.source, &self.model.file.conditionals);
        let is_between_declarations = |branch: &Branch| {
            let hash = source.token(branch.directive.start);
            !source.is_in_brackets(hash.at) && !hash.previous().is_identifier()
        };
        let around =
            std::iter::successors(conditionals.branch_at(uses.start), |&branch| conditionals.branches[branch].parent);
        let mut around = around
            .take(LOOKAROUND)
            .filter(|&branch| Some(branch) != conditionals.guard)
            .map(|branch| &conditionals.branches[branch])
            .filter(|branch| conditionals.copied(source, &conditionals.chains[branch.chain]).is_none());
        around
            .find(|branch| uses.end <= branch.body.end && is_between_declarations(branch))
            .map(|branch| branch.directive)
    }

    /// The include goes before everything but the opening comments, and the preamble that precedes the first use.
    pub(super) fn add_at_top(&mut self, lines: &str, first_use: usize) {
        let (source, file) = (self.model.source, self.model.file);
        let (mut first, mut preamble) = (source.token(0), None);
        while let Some(line) = first.directive().filter(|&line| is_preamble(file, line) && line.end < first_use) {
            (first, preamble) = (source.token(line.end).next(), Some(line));
        }
        let start = first.span().start;
        let starts_line = source.text[source.line_start(start)..start].trim_ascii().is_empty();
        let offset = match preamble {
            _ if starts_line && first.directive().is_some_and(|line| line.name == b"include") => {
                source.line_start(start)
            }
            Some(line) => return self.add_after(line, lines),
            None => after_file_comment(source, start),
        };
        self.insert(offset, Order::Lines, format!("{lines}{}", source.newline()));
    }
}

/// The preamble stays ahead of every include. It is the guard, `#pragma once`, and macros that configure headers.
fn is_preamble(file: &SourceFile, line: Directive) -> bool {
    let guard = file.conditionals.guard.map(|guard| &file.conditionals.branches[guard]);
    let operands = file.source.operands_of(line);
    guard.is_some_and(|guard| line.start == guard.directive.start || line.start == guard.body.start)
        || line.name == b"pragma" && operands.first().reads("once")
        || line.name == b"define" && CONFIGURING_MACROS.has(operands.first().spelling()) && operands.len() <= 2
}

/// The comments that describe the file end at this offset. One that touches the first declaration describes that.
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
