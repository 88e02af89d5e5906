//! This module finds the identifiers and header names that have rows.

use crate::syntax::{Source, Token};
use crate::table::names::DISTINCTIVE;
use crate::table::{Kind, Row, Table};

/// A hit is the form in which a `Use` is stored beside its source.
#[derive(Clone, Copy)]
pub struct Hit<'a> {
    pub at: usize,
    pub row: &'a Row,
}

#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub token: Token<'a>,
    pub row: &'a Row,
}

impl<'a> Hit<'a> {
    pub fn of(self, source: &'a Source<'a>) -> Use<'a> {
        Use { token: source.token(self.at), row: self.row }
    }
}

impl<'a> Use<'a> {
    pub fn name(self) -> &'a [u8] {
        self.token.spelling()
    }

    /// A name is renamed if the other vendor spells it differently.
    pub fn is_renamed(self) -> bool {
        let name = self.name();
        let spelling = if self.row.kind == Kind::Header { name.get(1..name.len() - 1).unwrap_or(name) } else { name };
        self.row.to.as_ref().is_some_and(|to| to.as_bytes() != spelling)
    }

    /// A name is distinctive if no project would choose it by chance.
    pub fn is_distinctive(self) -> bool {
        DISTINCTIVE.has(self.name()) || self.name().iter().any(u8::is_ascii_uppercase)
    }
}

/// This looks up the given identifiers and all header names. The hits are in order.
pub fn find_hits<'a>(source: &Source, idents: impl Iterator<Item = usize>, table: &'a Table) -> Vec<Hit<'a>> {
    let mut hits: Vec<_> = idents.filter_map(|at| Some(Hit { at, row: table.get(source.spelling(at))? })).collect();
    hits.extend(source.header_names().filter_map(|at| Some(Hit { at, row: table.header(source.header_path(at))? })));
    hits.sort_by_key(|hit| hit.at);
    hits
}

pub fn find_uses<'a>(
    source: &'a Source<'a>,
    idents: impl Iterator<Item = usize>,
    table: &'a Table,
) -> impl Iterator<Item = Use<'a>> {
    find_hits(source, idents, table).into_iter().map(|hit| hit.of(source))
}
