//! A draft holds the edits and findings of one file so far.

use super::{Layout, Site, Spelling};
use crate::base::general_lints::EDIT_CONFLICT;
use crate::base::{Edit, Edits, Finding};
use crate::model::Model;
use crate::rules::{Rewrite, Step};
use crate::syntax::Tokens;
use crate::table::support::SupportHeader;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

/// Texts that are inserted at one offset go in this order. It nests them, whichever rule came first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    /// The text ends what wraps this many tokens, for a rewrite about this token.
    Closes(u32, Reverse<u32>),
    Inline,
    /// The text starts a line after the code on this one.
    EndsLine,
    Lines,
    /// The text is a directive that opens around the code after it.
    OpensBlock,
    Opens(Reverse<u32>, u32),
}

struct Piece {
    /// The group is the number of the piece's rewrite.
    group: u32,
    order: Order,
    span: Range<u32>,
    text: String,
}

pub struct Draft<'a> {
    pub model: &'a Model<'a>,
    pub findings: Vec<Finding>,
    /// These are the keys of the rows that the mode's header must hold.
    pub names: BTreeSet<String>,
    pub(super) layout: Layout,
    pub(super) spelling: Spelling<'a>,
    pub(super) site: &'a Site,
    /// Each support header in use maps to the token range that holds its uses.
    pub(super) support: BTreeMap<&'a str, Tokens>,
    /// Each support header that takes the place of an include maps to that include.
    pub(super) included: BTreeMap<&'a str, usize>,
    pub(super) removed: BTreeSet<usize>,
    pub(super) libraries: BTreeSet<&'static str>,
    pieces: Vec<Piece>,
    /// Each rewrite has an entry, which is the token that it is about.
    subjects: Vec<u32>,
    /// The first vendor must not see the edits of these groups. Each maps to the support header that it needs.
    hidden: BTreeMap<u32, &'a str>,
    /// The includes of support headers are for the target alone.
    pub hides_includes: bool,
    /// Both vendors read some use of a helper.
    pub shows_helpers: bool,
}

impl<'a> Draft<'a> {
    pub fn new(model: &'a Model<'a>, layout: Layout, spelling: Spelling<'a>, site: &'a Site) -> Draft<'a> {
        let (findings, names, support, included, removed, libraries, pieces, subjects) = Default::default();
        Draft {
            model,
            findings,
            names,
            layout,
            spelling,
            site,
            support,
            included,
            removed,
            libraries,
            pieces,
            subjects,
            hidden: BTreeMap::new(),
            hides_includes: false,
            shows_helpers: false,
        }
    }

    /// The rewrite is written in the target's own names.
    pub fn write(&mut self, mut rewrite: Rewrite<'a>) {
        self.findings.append(&mut rewrite.findings);
        if let Some(header) = rewrite.support {
            self.need(header.name(), rewrite.token.at);
        }
        if !rewrite.steps.is_empty() {
            self.begin(rewrite.token.at);
            rewrite
                .steps
                .into_iter()
                .for_each(|step| self.step(step, &rewrite.token, rewrite.support.map(SupportHeader::name)));
        }
    }

    /// The rewrite is written in a copy of its lines for the target, unless only that compiles them.
    pub fn write_hidden(&mut self, rewrite: Rewrite<'a>, header: SupportHeader) {
        let (file, at) = (self.model.file, rewrite.token.at);
        let branches =
            std::iter::successors(file.conditionals.branch_at(at), |&it| file.conditionals.branches[it].parent);
        let copies = branches.filter_map(|it| {
            file.conditionals.copied(&file.source, &file.conditionals.chains[file.conditionals.branches[it].chain])
        });
        let is_in_copy = copies.into_iter().any(|it| it.copy.body.contains(&at));
        let has_own_branch =
            |step: &Step| matches!(step, Step::Substitute(statement, _) if !statement.first().in_directive());
        if !is_in_copy && !file.status(at).is_targets && !rewrite.steps.iter().all(has_own_branch) {
            self.hidden.insert(self.subjects.len() as u32, header.name());
        }
        self.write(rewrite);
    }

    pub fn note_name(&mut self, name: &str) {
        if !self.names.contains(name) {
            self.names.insert(name.into());
        }
    }

    /// The edits that follow form one group, which is about the token `subject`.
    pub(super) fn begin(&mut self, subject: usize) {
        self.subjects.push(subject as u32);
    }

    pub(super) fn subject(&self) -> u32 {
        self.subjects.last().copied().unwrap_or_default()
    }

    pub(super) fn replace(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.add(span, Order::Inline, text.into());
    }

    pub(super) fn insert(&mut self, offset: usize, order: Order, text: impl Into<String>) {
        self.add(offset..offset, order, text.into());
    }

    fn add(&mut self, span: Range<usize>, order: Order, text: String) {
        if self.model.source.text[span.clone()] != *text.as_bytes() {
            let (group, span) = (self.subjects.len() as u32 - 1, span.start as u32..span.end as u32);
            self.pieces.push(Piece { group, order, span, text });
        }
    }

    /// Of two rewrites that collide, the later is left out and reported.
    pub fn take_edits(&mut self) -> Edits {
        let mut pieces = std::mem::take(&mut self.pieces);
        pieces.sort_by_key(|piece| (piece.span.start, piece.span.end, piece.order));
        let edit = |Piece { group, span, text, .. }| {
            (group as usize, Edit { span: span.start as usize..span.end as usize, text: text.into() })
        };
        let pieces = Vec::from_iter(pieces.into_iter().map(edit));
        let hidden = Vec::from_iter(
            pieces
                .iter()
                .filter_map(|(group, it)| Some((*group, it.span.clone(), *self.hidden.get(&(*group as u32))?))),
        );
        let shown = Vec::from_iter(
            pieces
                .iter()
                .filter(|(group, _)| !hidden.is_empty() && !self.hidden.contains_key(&(*group as u32)))
                .cloned(),
        );
        let (mut edits, left_out) = Edits::of_groups(pieces);
        if !hidden.is_empty() {
            let (shown, _) =
                Edits::of_groups(shown.into_iter().filter(|(group, _)| !left_out.contains(group)).collect());
            let hidden = hidden
                .into_iter()
                .filter(|(group, ..)| !left_out.contains(group))
                .map(|(_, span, header)| (span, header));
            edits = self.with_copies(edits, &shown, hidden.collect());
        }
        for subject in left_out.into_iter().map(|group| self.model.source.token(self.subjects[group] as usize)) {
            let message = "this needs a change that collides with another, so it stays as it is".into();
            self.findings.push(self.model.finding(&EDIT_CONFLICT, subject.alone(), message));
        }
        edits
    }
}
