//! This module finds the neutral names that code uses.

use super::{Style, naming};
use crate::base::Finding;
use crate::model::Goal;
use crate::rules::lints::UNSUPPORTED_NAME;
use crate::syntax::{Source, Token};
use crate::table::{Kind, Row};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

pub struct NeutralNames<'a> {
    goal: &'a Goal,
    style: Style,
    rows: FxHashMap<Vec<u8>, &'a Row>,
}

impl<'a> NeutralNames<'a> {
    pub fn new(goal: &'a Goal, style: Style, stem: &str) -> NeutralNames<'a> {
        let mut rows: FxHashMap<Vec<u8>, &Row> = FxHashMap::default();
        for (_, row) in goal.table.rows().filter(|(_, row)| !naming::is_common(row) && row.kind != Kind::Field) {
            let known = rows.entry(naming::name_in(style, stem, row).into()).or_insert(row);
            *known = if known.to.is_none() || row.name.ends_with("_t") && row.to.is_some() { row } else { known };
        }
        // These are the header's own conveniences.
        rows.retain(|name, _| !super::entries::OWN_MEMBERS.iter().any(|own| own.as_bytes() == name));
        NeutralNames { goal, style, rows }
    }

    /// `names` gets the keys of the rows that the text uses, and `findings` gets the uses with no counterpart.
    pub fn find(&self, text: &[u8], names: &mut BTreeSet<String>, findings: &mut Vec<Finding>) {
        let lexed = crate::syntax::Lexed::new(text);
        let source = Source::new(text, &lexed);
        let idents = || source.identifiers().map(|(at, _)| source.token(at));
        let is_std = |name: Token| name.reads("std");
        let has_using = idents()
            .any(|ident| ident.reads("using") && ident.next().reads("namespace") && !is_std(ident.next().next()));
        for (ident, row) in idents().filter_map(|ident| Some((ident, self.rows.get(ident.spelling())?))) {
            let is_certain =
                self.style == Style::Prefix || ident.is_qualified() && !is_std(ident.previous().previous());
            if is_certain && row.to.is_none() {
                let (name, target) = (ident.shown(), self.goal.target);
                let message = format!("`{name}` stands for `{}`, which has no counterpart in {target}", row.name);
                let mut finding = Finding::new(&UNSUPPORTED_NAME, ident.span(), message);
                finding.help(row.help.as_ref());
                findings.push(finding);
            }
            if is_certain || has_using && !ident.is_member_access() {
                names.insert(row.name.clone());
            }
        }
        findings.sort_by_key(|finding| finding.span.start);
    }
}
