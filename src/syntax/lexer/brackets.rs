//! This module pairs a file's brackets.

use super::tokens::{Lexed, NO_TOKEN};
use std::ops::Range;

/// A branch may leave this many brackets open for the code after it, which keeps time linear.
const MOST_SHARED: usize = 8;

impl Lexed {
    /// A directive's brackets pair among themselves. Each branch of a conditional starts from those open at its `#if`.
    pub(super) fn pair_brackets(&mut self, text: &[u8]) {
        let (mut open, mut done, mut alternatives) = (NO_TOKEN, 0, Vec::new());
        // Each conditional has the bracket that is open at its `#if`, and those open at the ends of its branches.
        let mut conditionals = Vec::<(u32, Vec<u32>)>::new();
        for index in 0..self.directives.len() {
            let line = self.directives[index].clone();
            open = self.pair(done..line.start, open, false);
            self.pair(line.start..line.end, NO_TOKEN, true);
            self.lexemes[line.end].place(open, true);
            match self.identifier_at(line.start + 1, text) {
                b"if" | b"ifdef" | b"ifndef" => conditionals.push((open, Vec::new())),
                b"else" | b"elif" | b"elifdef" | b"elifndef" => {
                    if let Some((at_if, ends)) = conditionals.last_mut() {
                        ends.push(std::mem::replace(&mut open, *at_if));
                    }
                }
                b"endif" => {
                    let ends = conditionals.pop().into_iter().flat_map(|(_, ends)| ends);
                    alternatives.extend(ends.flat_map(|end| {
                        self.open_from(end).zip(self.open_from(open)).take_while(|(it, last)| it != last)
                    }));
                }
                _ => {}
            }
            done = line.end + 1;
        }
        self.pair(done..self.tags.len(), open, false);
        // Where each branch opens a bracket, as with two heads for one body, they share the last one's closer.
        for (earlier, last) in
            alternatives.into_iter().rev().filter(|&(earlier, last)| self.tags[earlier] == self.tags[last])
        {
            if self.lexemes[earlier].extent == NO_TOKEN {
                self.lexemes[earlier].extent = self.lexemes[last].extent;
            }
        }
    }

    /// This yields an open bracket, and the nearest of those around it.
    fn open_from(&self, innermost: u32) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(innermost), |&at| Some(self.lexemes.get(at as usize)?.parent()));
        all.take_while(|&at| at != NO_TOKEN).map(|at| at as usize).take(MOST_SHARED)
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
