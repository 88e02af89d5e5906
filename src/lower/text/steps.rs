//! Each kind of step has its own way to become text.

use super::Spelling;
use super::draft::{Draft, Order};
use crate::base::Vendor;
use crate::rules::{Part, Step};
use crate::syntax::{Token, TokenKind, TokenRange};
use crate::table::support::BESIDE_PTX;
use std::cmp::Reverse;
use std::ops::Range;

impl<'a> Draft<'a> {
    pub(super) fn step(&mut self, step: Step<'a>, subject: &Token, support: Option<&'a str>) {
        let (source, newline) = (self.model.source, self.model.source.newline());
        match step {
            Step::Replace(span, code) => {
                let text = self.spell(&code, span.start);
                self.replace(span, text);
            }
            Step::Insert(offset, code) => {
                let text = self.spell(&code, offset);
                self.insert(offset, Order::Inline, text);
            }
            Step::Wrap(code, before, after) => {
                let [before, after] = [before, after].map(|part| self.spell(&part, code.span().start));
                self.wrap(code, before, &after);
            }
            Step::Block(statements, head) => self.block(statements, head.name),
            Step::FirstStatement(brace, statement) => {
                let next = brace.next();
                let gap = if brace.ends_line() && !brace.in_directive() {
                    let indent =
                        if next.starts_directive() || next.is_any(b"}") { "    " } else { source.indentation(next.at) };
                    format!("{newline}{indent}")
                } else {
                    " ".into()
                };
                self.insert(brace.span().end, Order::Inline, format!("{gap}{};", statement.name));
            }
            Step::KeepFor(Vendor::Hip, code) => self.surround(code, "#ifdef __HIP_PLATFORM_AMD__"),
            Step::KeepFor(_, code) => self.surround(code, "#ifndef __HIP_PLATFORM_AMD__"),
            Step::OnDevice(code) => {
                let name = self.spell(&Part::Api("__HIP_DEVICE_COMPILE__".into()).into(), code.span().start);
                self.surround(code, &format!("#ifdef {name}"));
            }
            Step::Substitute(statement, lines) => self.substitute(statement, &lines),
            Step::Launch(launch) => self.launch(launch),
            Step::IncludeSupport(include) => {
                support.into_iter().for_each(|header| self.include_support_for(include, header))
            }
            Step::SupportFirst => support.into_iter().for_each(|header| self.include_support_first(header)),
            Step::RemoveInclude(include) => self.remove_include(include),
            Step::IncludeAfter(include, header) => {
                if let Some(line) = include.name.directive() {
                    self.add_after(line, &format!("#include <{header}>"));
                }
            }
            Step::DefineBefore(include, name) => {
                if let Some(line) = include.name.directive() {
                    self.insert(source.span(line.start).start, Order::Lines, format!("#define {name} 1{newline}"));
                }
            }
            Step::IncludeFirst(header) => self.add_at_top(&format!("#include <{header}>"), subject.at),
        }
    }

    /// Of two that wrap the same code, the one that is about an earlier token is outside, as a call is to its argument.
    pub(super) fn wrap(&mut self, code: TokenRange, before: impl Into<String>, after: &str) {
        let (length, subject) = (code.len() as u32, self.subject());
        let mut span = code.first().span().start..code.last().span().end;
        let mut before = before.into();
        if let Some(wider) = self.in_one_branch(code).filter(|_| !after.is_empty()) {
            before.insert_str(0, if wider.start < span.start { " " } else { "" });
            span = wider;
        }
        self.insert(span.start, Order::Opens(Reverse(length), subject), before);
        self.insert(span.end, Order::Closes(length, Reverse(subject)), after);
    }

    /// Brackets around code that starts or ends in a branch of its own must go outside that conditional.
    fn in_one_branch(&self, code: TokenRange) -> Option<Range<usize>> {
        let (source, tokens) = (self.model.source, code.range());
        let branch = |at: usize| self.model.file.conditionals.branch_at(at);
        if code.is_empty() || code.first().in_directive() || branch(tokens.start) == branch(tokens.end - 1) {
            return None;
        }
        let earlier = (0..tokens.start).rfind(|&at| !source.in_directive(at)).map(|at| (at, source.span(at).end));
        let later =
            (tokens.end..source.len()).find(|&at| !source.in_directive(at)).map(|at| (at, source.span(at).start));
        let ends = [Some((tokens.end - 1, code.span().end)), later];
        [Some((tokens.start, code.span().start)), earlier].into_iter().flatten().find_map(|(first, start)| {
            ends.into_iter().flatten().find(|&(last, _)| branch(first) == branch(last)).map(|(_, end)| start..end)
        })
    }

    /// The braces get lines of their own where the statements have theirs. Those keep their indentation.
    fn block(&mut self, statements: TokenRange, head: &str) {
        let (source, first) = (self.model.source, statements.first());
        let rest = &source.text[statements.span().end..];
        let is_last = rest.iter().find(|byte| !b" \t".contains(byte)).is_some_and(|byte| b"\r\n".contains(byte));
        let has_lines = first.starts_line() && is_last && !first.in_directive();
        let gap = if has_lines { format!("{}{}", source.newline(), source.indentation(first.at)) } else { " ".into() };
        // One more than its tokens puts it outside whatever else wraps them.
        let (length, subject) = (statements.len() as u32 + 1, self.subject());
        self.insert(statements.span().start, Order::Opens(Reverse(length), subject), format!("{head} {{{gap}"));
        self.insert(statements.span().end, Order::Closes(length, Reverse(subject)), format!("{gap}}}"));
    }

    /// The C++ goes beside the PTX, which stays for nvcc.
    fn substitute(&mut self, statement: TokenRange, lines: &[String]) {
        let keyword = statement.first();
        if keyword.in_directive() {
            return self.wrap(statement, format!("{}(({{ {} }}), ", BESIDE_PTX.name, lines.join(" ")), ")");
        }
        let indent = if keyword.starts_line() { self.model.source.indentation(keyword.at) } else { "    " };
        let body = String::from_iter(lines.iter().map(|line| format!("{indent}    {line}\n")));
        let block = match self.spelling {
            // The first vendor's maintainers read past this.
            Spelling::Source if lines.iter().all(|line| !line.starts_with('#')) && body.len() < 4 * LONGEST_LINE => {
                filled(lines, indent)
            }
            _ => format!("{indent}{{\n{body}{indent}}}"),
        };
        let opening = format!("#ifdef __HIP_PLATFORM_AMD__\n{block}\n#else");
        self.surround(keyword.through(statement.following()), &opening);
    }

    fn surround(&mut self, code: TokenRange, opening: &str) {
        let (source, span) = (self.model.source, code.span());
        let (newline, opening) = (source.newline(), opening.replace('\n', source.newline()));
        if code.first().starts_line() {
            let start = span.start - source.indentation(code.first().at).len();
            self.insert(start, Order::OpensBlock, format!("{opening}{newline}"));
        } else {
            self.insert(span.start, Order::OpensBlock, format!("{newline}{opening}{newline}"));
        }
        if code.last().kind() == TokenKind::DirectiveEnd {
            self.insert(span.end, Order::EndsLine, format!("{newline}#endif"));
        } else if code.last().ends_line() {
            let rest = &source.text[span.end..];
            let end = span.end + memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len());
            self.insert(end, Order::EndsLine, format!("{newline}#endif"));
        } else {
            self.insert(span.end, Order::EndsLine, format!("{newline}#endif{newline}"));
        }
    }
}

const LONGEST_LINE: usize = 160;

/// The statements become a block, with as many on each line as fit.
fn filled(statements: &[String], indent: &str) -> String {
    let mut lines = vec![format!("{indent}{{")];
    for statement in statements {
        match lines.last_mut().filter(|line| line.len() + statement.len() < LONGEST_LINE || line.ends_with('{')) {
            Some(line) => *line += &format!(" {statement}"),
            None => lines.push(format!("{indent}  {statement}")),
        }
    }
    lines.join("\n") + " }"
}
