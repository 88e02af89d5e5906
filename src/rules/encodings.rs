//! Bytes whose meaning depends on the encoding that the compiler is told.

use super::Rule;
use crate::base::Severity;
use crate::base::diagnostic::Finding;
use crate::syntax::is_word_byte;
use crate::table::Table;
use bstr::ByteSlice;

pub static AMBIGUOUS_ENCODING: Rule = Rule {
    name: "ambiguous-encoding",
    severity: Severity::Warning,
    help: "save the original file as UTF-8, and convert that",
    explanation: "In Shift-JIS, the second byte of some characters is a backslash. gpuport reads it as GCC does by default: \
        it escapes a closing quote, or joins the next line to a comment. A compiler that is told the encoding doesn't. It is \
        reported where the text in doubt has a vendor's name.",
    example: None,
};

pub fn find_ambiguous(text: &[u8], table: &Table) -> Vec<Finding> {
    let mut findings = Vec::new();
    if text.is_utf8() {
        return findings;
    }
    let mut at = 0;
    while let Some(gap) = text.get(at..).and_then(|rest| rest.iter().position(is_first_of_two)) {
        let character = at + gap..at + gap + 2;
        at = character.end;
        let in_doubt = match &text[character.start + 1..] {
            [b'\\', b'\r', b'\n', rest @ ..] | [b'\\', b'\r' | b'\n' | b'"' | b'\'' | b'\\', rest @ ..] => rest,
            _ => continue,
        };
        let line = &in_doubt[..in_doubt.find_byteset(b"\r\n").unwrap_or(in_doubt.len())];
        let differs = |word: &[u8]| table.get(word).is_some_and(|row| !row.same || row.support.is_some());
        if line.split(|&byte| !is_word_byte(byte)).any(differs) || line.contains_str("include") {
            let message = "in Shift-JIS this is one character, and gpuport read its second byte as a backslash".into();
            findings.push(Finding::new(&AMBIGUOUS_ENCODING, character, message));
        }
        // Only the line's last character can put more in doubt.
        at = at.max(text.len() - in_doubt.len() + line.len().saturating_sub(2));
    }
    findings
}

fn is_first_of_two(byte: &u8) -> bool {
    matches!(byte, 0x81..=0x9F | 0xE0..=0xFC)
}
