//! Sets of names that are known by their spelling, from `mappings/facts/names.toml`.

use crate::base::Vendor;
use bstr::ByteSlice;

include!(concat!(env!("OUT_DIR"), "/names.rs"));

/// Whole names, and patterns in which `*` stands for any text.
pub struct Names {
    pub spellings: &'static [&'static str],
    /// By first byte: a bit for each length that a member can have.
    lengths: [u64; 64],
    has_patterns: bool,
}

impl Names {
    pub const fn new(spellings: &'static [&'static str]) -> Names {
        let mut names = Names { spellings, lengths: [0; 64], has_patterns: false };
        let mut index = 0;
        while index < spellings.len() {
            let (bytes, mut at) = (spellings[index].as_bytes(), 0);
            while at < bytes.len() && bytes[at] != b'*' {
                at += 1;
            }
            names.has_patterns |= at < bytes.len();
            let mut first = 0;
            while first < 64 {
                if at == 0 || bytes[0] as usize % 64 == first {
                    names.lengths[first] |= if at < bytes.len() { !0 } else { 1 << (at % 64) };
                }
                first += 1;
            }
            index += 1;
        }
        names
    }

    #[inline]
    pub fn has(&self, word: impl AsRef<[u8]>) -> bool {
        self.may_have(word.as_ref()) && self.search(word.as_ref())
    }

    /// A quick test that most words fail, and every member passes.
    #[inline]
    pub fn may_have(&self, word: &[u8]) -> bool {
        self.lengths[usize::from(word.first().unwrap_or(&0) % 64)] >> (word.len() % 64) & 1 != 0
    }

    fn search(&self, word: &[u8]) -> bool {
        let mut spellings = self.spellings.iter().map(|spelling| spelling.as_bytes());
        spellings.any(|spelling| if self.has_patterns { fits(spelling, word) } else { spelling == word })
    }
}

fn fits(pattern: &[u8], word: &[u8]) -> bool {
    let Some(star) = pattern.iter().position(|&byte| byte == b'*') else { return pattern == word };
    word.strip_prefix(&pattern[..star]).is_some_and(|rest| match &pattern[star + 1..] {
        [inner @ .., b'*'] => rest.contains_str(inner),
        end => rest.ends_with(end),
    })
}

pub struct ByVendor {
    pub cuda: Names,
    pub hip: Names,
}

impl ByVendor {
    pub fn of(&self, vendor: Vendor) -> &Names {
        if vendor == Vendor::Cuda { &self.cuda } else { &self.hip }
    }
}

#[cfg(test)]
mod tests {
    use super::Names;

    #[test]
    fn a_star_stands_for_any_text() {
        let names = Names::new(&["min", "__*_sync", "*half*", "lib*"]);
        let words = ["min", "mine", "__any_sync", "__sync", "half", "__half2", "libm", "glib", ""];
        assert_eq!(words.map(|word| names.has(word)), [true, false, true, false, true, true, true, false, false]);
    }
}
