//! A porter holds the edits and findings of one build file so far, whatever its kind.

use super::words;
use crate::base::Vendor;
use crate::base::general_lints::{BUILD_STEP, DEFAULT_ARCH};
use crate::base::{Edit, Finding, Lint, Severity, apply_within};
use crate::lower::Options;
use crate::table::names::{VENDOR_TOOLS, WARP_SIZE_NAMES};
use bstr::ByteSlice;
use regex::bytes::Regex;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

pub struct Porter<'a> {
    /// This text is for reading. An edit must copy from `original`, which may have bytes that aren't UTF-8.
    pub text: &'a [u8],
    pub original: &'a [u8],
    /// These comments may stand between the words of a command. They are in order.
    pub comments: Vec<Range<usize>>,
    pub options: &'a Options,
    pub edits: Vec<Edit>,
    /// An earlier conversion added these spans, and this one takes them back whole. No edit or finding in them counts.
    pub erased: Vec<Range<usize>>,
    pub findings: Vec<Finding>,
    pub support: BTreeSet<String>,
    /// The converted sources need at least this C++ standard.
    pub standard: u8,
    pub newline: &'static str,
}

impl<'a> Porter<'a> {
    pub fn new(text: &'a [u8], options: &'a Options) -> Porter<'a> {
        Porter {
            text,
            original: text,
            comments: Vec::new(),
            options,
            edits: Vec::new(),
            erased: Vec::new(),
            findings: Vec::new(),
            support: BTreeSet::new(),
            standard: 0,
            newline: crate::base::newline(text),
        }
    }

    /// The comments among the replaced bytes stay, after the new text.
    pub fn edit(&mut self, span: Range<usize>, text: impl AsRef<[u8]>) {
        let mut text = text.as_ref().to_vec();
        for comment in self.comments_in(span.clone()) {
            let blanks =
                |part: &mut dyn Iterator<Item = &u8>| part.take_while(|byte| byte.is_ascii_whitespace()).count();
            let lead = if text.last().is_some_and(u8::is_ascii_whitespace) {
                0
            } else {
                blanks(&mut self.text[span.start..comment.start].iter().rev())
            };
            text.extend(
                &self.original
                    [comment.start - lead..comment.end + blanks(&mut self.text[comment.end..span.end].iter())],
            );
        }
        if self.original[span.clone()] != text {
            self.edits.push(Edit { span, text });
        }
    }

    fn comments_in(&self, span: Range<usize>) -> impl Iterator<Item = &Range<usize>> {
        let later = &self.comments[self.comments.partition_point(|comment| comment.start < span.start)..];
        later.iter().take_while(move |comment| comment.end <= span.end)
    }

    pub fn without_comments(&self, span: Range<usize>) -> Vec<u8> {
        let removals = Vec::from_iter(
            self.comments_in(span.clone()).map(|comment| Edit { span: comment.clone(), text: Vec::new() }),
        );
        apply_within(&removals, self.text, span)
    }

    pub fn insert(&mut self, offset: usize, text: &str) {
        self.edit(offset..offset, text.replace('\n', self.newline));
    }

    /// A word is removed with the blank before it.
    pub fn remove(&mut self, mut span: Range<usize>) {
        let is_taken = self.edits.last().is_some_and(|last| last.span.end >= span.start);
        // A word that starts a continued line takes the line break along.
        let joined =
            self.text[..span.start].trim_ascii_end().strip_suffix(b"\\").map(|lead| lead.trim_ascii_end().len());
        let floor = self.edits.last().map_or(0, |last| last.span.end);
        if let Some(start) = joined.filter(|&start| {
            start >= floor
                && self.text[span.end..]
                    .trim_ascii_start()
                    .first()
                    .is_none_or(|_| !words::line_at(self.text, span.end).iter().any(u8::is_ascii_alphanumeric))
        }) {
            span.start = start;
        } else if !is_taken && span.start > 0 && b" ;".contains(&self.text[span.start - 1]) {
            span.start -= 1;
        }
        self.edit(span, "");
    }

    pub fn report(&mut self, rule: &'static Lint, span: Range<usize>, message: String) -> &mut Finding {
        self.findings.push(Finding::new(rule, span, message));
        self.findings.last_mut().expect("one was just added")
    }

    /// The result replaces a standard's year, such as `11`, if that is too old for the converted sources, or too new for nvcc.
    pub fn fitted_standard(&self, year: &str) -> Option<u8> {
        let rank = match year {
            "98" | "03" => 3,
            "0x" | "11" => 11,
            "1y" | "14" => 14,
            "2b" | "23" | "2c" | "26" if self.options.goal.target == Vendor::Cuda => return Some(20),
            _ => return None,
        };
        (rank < self.standard).then_some(self.standard)
    }

    /// These programs come only with the source vendor's SDK or driver.
    pub fn report_vendor_tools(&mut self) {
        let text = self.text;
        for tool in VENDOR_TOOLS.of(self.options.goal.source()).spellings {
            let is_code = |&at: &usize| {
                !text[..at].iter().rev().take_while(|&&byte| byte != b'\n').take(1000).any(|&byte| byte == b'#')
            };
            if let Some(at) = memchr::memmem::find_iter(text, tool).find(is_code) {
                let message = format!("`{tool}` doesn't come with {}", self.options.goal.target);
                self.report(&BUILD_STEP, at..at + tool.len(), message).severity = Severity::Warning;
            }
        }
    }

    pub fn report_wavefront_width(&mut self) {
        static SETTING: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?m-u)#.*|(?:-D|\b)(\w+)[ \t]*[:?]?=[ \t]*(64)\b").expect("it is valid"));
        let text = self.text;
        for found in SETTING.captures_iter(text) {
            let Some((name, width)) = found.get(1).zip(found.get(2)) else { continue };
            if WARP_SIZE_NAMES.has(name.as_bytes().to_ascii_lowercase().replace("_", "")) {
                let message = "this takes a warp for 64 lanes, and CUDA's have 32".into();
                self.report(&BUILD_STEP, width.range(), message).help = "set it to 32 in the build for CUDA".into();
            }
        }
    }

    /// The build is for these GPUs. A default is reported, once.
    pub fn architectures(&mut self, place: &Range<usize>) -> Vec<String> {
        let default = self.options.goal.target.default_arch();
        if self.options.goal.arch.is_empty()
            && !self.findings.iter().any(|finding| finding.rule.name == DEFAULT_ARCH.name)
        {
            self.report(&DEFAULT_ARCH, place.clone(), format!("the build is now for {default}"));
        }
        if self.options.goal.arch.is_empty() { vec![default.into()] } else { self.options.goal.arch.clone() }
    }
}
