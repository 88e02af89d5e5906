//! This module pairs a file's brackets.

use super::tokens::{Lexed, NO_TOKEN};
use std::ops::Range;

impl Lexed {
    /// A directive's brackets pair among themselves. Each branch of a conditional starts from those open at its `#if`.
    pub(super) fn pair_brackets(&mut self, text: &[u8]) {
        let (mut open, mut open_at_if, mut done) = (NO_TOKEN, Vec::new(), 0);
        for index in 0..self.directives.len() {
            let line = self.directives[index].clone();
            open = self.pair(done..line.start, open, false);
            self.pair(line.start..line.end, NO_TOKEN, true);
            self.lexemes[line.end].place(open, true);
            match self.identifier_at(line.start + 1, text) {
                b"if" | b"ifdef" | b"ifndef" => open_at_if.push(open),
                b"else" | b"elif" | b"elifdef" | b"elifndef" => open = open_at_if.last().copied().unwrap_or(open),
                b"endif" => drop(open_at_if.pop()),
                _ => {}
            }
            done = line.end + 1;
        }
        self.pair(done..self.tags.len(), open, false);
    }

    /// `open` is the bracket that is open before the tokens, and the result is the one that is open after them.
    fn pair(&mut self, tokens: Range<usize>, mut open: u32, in_directive: bool) -> u32 {
        let (tags, lexemes) = (&self.tags[..tokens.end], &mut self.lexemes[..tokens.end]);
        for at in tokens {
            lexemes[at].place(open, in_directive);
            let tag = tags[at];
            // Square and curly brackets differ by one bit.
            if (tag == b'(') | (tag | 32 == b'{') {
                (lexemes[at].extent, open) = (NO_TOKEN, at as u32);
            } else if (tag == b')') | (tag | 32 == b'}') {
                let opener = tag - 2 + u8::from(tag == b')');
                // A brace ends any parenthesis that was left open inside it.
                while tags.get(open as usize).is_some_and(|&tag| tag != opener) && tag == b'}' {
                    open = lexemes[open as usize].parent();
                    lexemes[at].place(open, in_directive);
                }
                if tags.get(open as usize) == Some(&opener) {
                    let pair = &mut lexemes[open as usize];
                    (pair.extent, open) = (at as u32, pair.parent());
                }
            }
        }
        open
    }
}
