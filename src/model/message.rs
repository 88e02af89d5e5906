//! A compiler's message is the trigger of a repair. It knows its place by the text around it, since the compiler may have
//! read a converted or a preprocessed form of the line.

use crate::syntax::{Source, Token};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// Lines count from 1.
    pub line: usize,
    /// The compiler saw this text on the line before the place, and this after it.
    pub before: String,
    pub after: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Message {
    pub spot: Spot,
    /// This is an error, or one of its notes.
    pub text: String,
    /// This is the whole error with all its notes.
    pub context: String,
    /// Each note in the project's code has the text of its declaration here, up to the name.
    pub declarations: Vec<String>,
}

/// The keys are the real paths of the files that the messages point into.
pub type Messages = std::collections::BTreeMap<std::path::PathBuf, Vec<Message>>;

impl Message {
    /// A template's error comes again for each of its instances, with other notes.
    pub fn is_like(&self, other: &Message) -> bool {
        self.spot == other.spot && self.text == other.text
    }

    /// The text has these between its quotes.
    pub fn quoted(&self) -> impl Iterator<Item = &str> {
        self.text.split(['\'', '"']).skip(1).step_by(2)
    }
}

/// Only so many bytes on each side of a place are compared.
const CONTEXT: usize = 40;

impl Spot {
    /// The token is on the line, or in a macro that the line names, and has the most text around it in common with the spot.
    pub fn token_in<'a>(&self, source: &'a Source<'a>) -> Option<Token<'a>> {
        let line = crate::base::line_span(source.text, self.line)?;
        let on_line = source.slice(source.token_from(line.start)..source.token_from(line.end)).lead();
        let macros = source.directives().filter_map(|line| source.define(line));
        let named = macros
            .filter(|it| on_line.has_identifier(&source.shown(it.name)))
            .flat_map(|it| source.slice(it.body).lead().tokens());
        let likeness = |token: &Token| {
            let start = token.span().start;
            let before = common(source.text[..start].iter().rev(), self.before.as_bytes().iter().rev());
            let after = common(source.text[start..].iter(), self.after.as_bytes().iter());
            (self.after.as_bytes().starts_with(token.spelling()), before + after)
        };
        // Of equals, the line's first token wins.
        let all = Vec::from_iter(on_line.tokens().chain(named));
        all.into_iter().rev().filter(|it| on_line.range().contains(&it.at) || likeness(it).0).max_by_key(likeness)
    }
}

fn common<'a>(left: impl Iterator<Item = &'a u8>, right: impl Iterator<Item = &'a u8>) -> usize {
    let is_visible = |byte: &&u8| !byte.is_ascii_whitespace();
    left.filter(is_visible)
        .zip(right.filter(is_visible))
        .take(CONTEXT)
        .take_while(|(left, right)| left == right)
        .count()
}
