//! A draft includes the support headers that it needs, and the mode's own header.

use super::Draft;
use super::placement::covers;
use crate::base::generated::FOLDER;
use crate::base::{Finding, Language, Severity};
use crate::lower::header::parts::{self, MAIN, is_part};
use crate::rules::lints::NEEDS_SUPPORT;
use crate::syntax::{Include, Tokens};
use crate::table::names::HEADER_PARTS;
use crate::table::support;
use bstr::ByteSlice;
use std::collections::BTreeSet;

impl<'a> Draft<'a> {
    pub(super) fn need(&mut self, header: &'a str, at: usize) {
        let uses = self.support.entry(header).or_insert(at..at + 1);
        *uses = uses.start.min(at)..uses.end.max(at + 1);
    }

    /// The code at the token `at` needs a part of the mode's header. The parts are kept among the support headers.
    pub fn need_header(&mut self, part: &'a str, at: usize) {
        self.need(if self.site.has_whole_header { MAIN } else { part }, at);
    }

    pub fn includes_header(&self) -> bool {
        self.included.keys().any(|key| is_part(key))
    }

    pub fn support_names(&self) -> BTreeSet<String> {
        self.support.keys().map(|&name| name.into()).collect()
    }

    /// The mode's header takes the place of the include. If that header is included already, the line is removed.
    pub fn include_header_for(&mut self, include @ Include { name }: Include, part: &'a str) {
        let part = if self.site.has_whole_header { MAIN } else { part };
        self.begin(name.at);
        let mut earlier = self.included.iter().filter(|(key, _)| brings(key, part));
        if include.is_alone_on_line()
            && earlier.any(|(_, &earlier)| covers(self.model.file, earlier, &name.alone().range()))
        {
            self.remove_include(include);
        } else {
            self.replace(name.span(), format!("\"{}\"", self.path_of(part)));
            self.included.insert(part, name.at);
            self.need(part, name.at);
        }
    }

    pub(super) fn remove_include(&mut self, Include { name }: Include) {
        let (source, Some(line)) = (self.model.source, name.directive()) else { return };
        self.replace(source.lines_between(line, line), "");
        self.removed.insert(name.at);
    }

    pub(super) fn include_support_for(&mut self, Include { name }: Include, header: &'a str) {
        match name.directive().filter(|_| self.layout.inlines_support) {
            Some(line) => self.replace(self.model.source.span(line.start).start..name.span().end, self.inlined(header)),
            None => self.replace(name.span(), format!("\"{}\"", self.path_of(header))),
        }
        self.included.entry(header).or_insert(name.at);
    }

    pub(super) fn include_support_first(&mut self, header: &'a str) {
        let source = self.model.source;
        let is_written = source.includes().any(|include| support_header_of(include.path()) == Some(header))
            || source.text.contains_str(format!("#define {}", support::guard_of(header)));
        if !is_written {
            let lines = if self.layout.inlines_support {
                self.inlined(header)
            } else {
                format!("#include \"{}\"", self.path_of(header))
            };
            self.add_at_top(&lines, usize::MAX);
        }
        self.included.insert(header, 0);
    }

    fn path_of(&self, header: &str) -> String {
        if is_part(header) {
            parts::path(&self.site.header_path, header)
        } else {
            format!("{}{header}.h", self.site.support_path)
        }
    }

    /// Each header that is needed gets an include, unless an earlier one brings it.
    pub fn add_support(&mut self) {
        let (file, all) = (self.model.file, self.support.clone());
        let unconditional = all.iter().filter(|(_, uses)| file.conditionals.is_unconditional(uses.start));
        let bringers =
            Vec::from_iter(unconditional.map(|(&name, uses)| (name, uses.start, support::with_dependencies([name]))));
        for (&header, uses) in &all {
            let is_brought = bringers.iter().any(|(other, first, brought)| {
                *other != header && *first <= uses.start && (brought.contains_key(header) || brings(other, header))
            });
            if is_brought || self.has_include(header, uses) {
                continue;
            }
            self.begin(uses.start);
            if self.model.context.role.is_nested {
                let message = format!("this needs {}, and the file is included inside braces", self.path_of(header));
                let finding = self.model.finding(&NEEDS_SUPPORT, file.source.token(uses.start).alone(), message);
                let help = "include that header first in the file that includes this one".into();
                self.findings.push(Finding { severity: Severity::Warning, help, ..finding });
            }
            if !self.layout.inlines_support || is_part(header) {
                self.add_include(&self.for_target(format!("#include \"{}\"", self.path_of(header))), uses);
            } else if !file.source.text.contains_str(format!("#define {}", support::guard_of(header))) {
                self.add_include(&self.for_target(self.inlined(header)), uses);
            }
        }
    }

    fn for_target(&self, lines: String) -> String {
        if self.hides_includes {
            [&self.test_for_target(), &lines, "#endif"].join(self.model.source.newline())
        } else {
            lines
        }
    }

    fn has_include(&self, header: &str, uses: &Tokens) -> bool {
        let names_it = |include: &Include| match support_header_of(include.path()) {
            _ if is_part(header) => HEADER_PARTS
                .spellings
                .iter()
                .chain([&MAIN])
                .any(|key| brings(key, header) && include.path().ends_with(self.path_of(key).as_bytes())),
            included => support::with_dependencies(included).contains_key(header),
        };
        let written = self.model.source.includes().filter(names_it).map(|include| include.name.at);
        written
            .chain(self.included.iter().filter(|(key, _)| **key == header || brings(key, header)).map(|(_, &at)| at))
            .any(|at| at == 0 || at <= uses.start && (covers(self.model.file, at, uses) || self.is_hidden(at)))
    }

    /// An earlier run has hidden the include from the first vendor.
    fn is_hidden(&self, at: usize) -> bool {
        let file = self.model.file;
        let branch = file.conditionals.branch_at(at).map(|branch| &file.conditionals.branches[branch]);
        self.hides_includes
            && branch.is_some_and(|it| {
                file.status(at).is_targets
                    && file.source.directive_at(at).is_some_and(|line| it.body == (line.start..line.end + 1))
            })
    }

    fn inlined(&self, header: &str) -> String {
        let target = self.model.goal.target;
        let code = String::from_iter(
            support::in_order([header]).iter().map(|(name, text)| support::guarded(name, text, target)),
        );
        let runtime =
            if self.model.file.language == Language::C { target.runtime_api_header() } else { target.runtime_header() };
        let runtime =
            if matches!(header, "gates" | "types") { String::new() } else { format!("#include <{runtime}>\n") };
        format!("// gpuport: off\n{runtime}{code}// gpuport: on").replace('\n', self.model.source.newline())
    }
}

/// One part of the mode's header brings another if it gives that part's names.
fn brings(part: &str, wanted: &str) -> bool {
    is_part(part) && (part == wanted || wanted == MAIN)
}

fn support_header_of(path: &[u8]) -> Option<&str> {
    let (folder, name) = path.to_str().ok()?.strip_suffix(".h")?.rsplit_once('/')?;
    folder.ends_with(FOLDER).then_some(name)
}
