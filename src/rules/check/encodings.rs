//! The meaning of some bytes depends on the encoding that the compiler is told.

use crate::base::{Concern, Finding, Lint, Severity, is_identifier_byte};
use crate::rules::common::{Pass, Phase, Rule, Trigger};
use crate::table::Table;
use bstr::ByteSlice;
use std::ops::Range;

pub static RULE: Rule = Rule::new(
    Phase::Check,
    &[Trigger::Text(|file, goal| !find_ambiguous(file.source.text, &goal.table).is_empty(), check)],
)
.reports(&[&AMBIGUOUS_ENCODING]);

static AMBIGUOUS_ENCODING: Lint = Lint {
    name: "ambiguous-encoding",
    severity: Severity::Warning,
    concern: Concern::Target,
    help: "save the original file as UTF-8, and convert that",
    explanation: "In Shift-JIS, the second byte of some characters is a backslash. gpuport reads it as GCC does by default: \
        it escapes a closing quote, or joins the next line to a comment. A compiler that is told the encoding doesn't. It is \
        reported where the text in doubt has a vendor's name.",
    example: None,
};

fn check(pass: &mut Pass) {
    for character in find_ambiguous(pass.file.source.text, &pass.goal.table) {
        let message = "in Shift-JIS this is one character, and gpuport read its second byte as a backslash".into();
        pass.add(Finding::new(&AMBIGUOUS_ENCODING, character, message));
    }
}

fn find_ambiguous(text: &[u8], table: &Table) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if text.is_utf8() {
        return found;
    }
    let mut offset = 0;
    while let Some(gap) = text.get(offset..).and_then(|rest| rest.iter().position(is_first_of_two)) {
        let character = offset + gap..offset + gap + 2;
        offset = character.end;
        let in_doubt = match &text[character.start..] {
            [_, b'\\', b'\r', b'\n', rest @ ..] | [_, b'\\', b'\r' | b'\n' | b'"' | b'\'' | b'\\', rest @ ..] => rest,
            _ => continue,
        };
        let line = &in_doubt[..in_doubt.find_byteset(b"\r\n").unwrap_or(in_doubt.len())];
        let differs = |ident: &[u8]| table.get(ident).is_some_and(|row| !row.same || row.support.is_some());
        if line.split(|&byte| !is_identifier_byte(byte)).any(differs) || line.contains_str("include") {
            found.push(character);
        }
        // Only the line's last character can put more in doubt.
        offset = offset.max(text.len() - in_doubt.len() + line.len().saturating_sub(2));
    }
    found
}

fn is_first_of_two(byte: &u8) -> bool {
    matches!(byte, 0x81..=0x9F | 0xE0..=0xFC)
}
