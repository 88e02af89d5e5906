//! A scan holds what a file's text gives by itself, whatever is chosen or known around it.

use super::Goal;
use super::hits::{Hit, find_hits};
use crate::syntax::{Lexed, Source};

/// It borrows nothing from the text, so it can be kept from a file's summary until its analysis.
#[derive(Clone)]
pub struct Scan<'a> {
    pub(super) lexed: Lexed,
    /// The list has every identifier and header name that has a row, in order.
    pub(super) hits: Vec<Hit<'a>>,
    /// The list has the identifiers that are in the trigger set, in order.
    pub(super) triggers: Vec<usize>,
    /// The list has the first `<` of each launch.
    pub(super) launches: Vec<usize>,
}

pub struct Scanned<'a> {
    pub text: Vec<u8>,
    pub scan: Scan<'a>,
}

impl<'a> Scan<'a> {
    pub fn new(text: &[u8], goal: &'a Goal) -> Scan<'a> {
        let (table, identifiers) = (&goal.table, goal.identifiers);
        let lexed = Lexed::new(text);
        let mut triggers = lexed.pick(text, |ident| table.may_have(ident) | identifiers.may_have(ident));
        let source = Source::new(text, &lexed);
        let hits = find_hits(&source, triggers.iter().copied(), table);
        triggers.retain(|&at| identifiers.has(source.spelling(at)));
        let launches = source.launch_openers().collect();
        Scan { lexed, hits, triggers, launches }
    }
}
