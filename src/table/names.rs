//! Each list of names in `mappings/facts/` is a constant here. A `*` in a name stands for any text.

use crate::base::Vendor;
use rustc_hash::FxHashSet;

include!(concat!(env!("OUT_DIR"), "/names.rs"));

/// The set has whole names, and patterns in which `*` stands for any text.
pub struct Names {
    pub spellings: &'static [&'static str],
    /// Each first byte has a bit for each length that a member can have, and one for each last byte.
    shapes: [[u64; 2]; 64],
    has_patterns: bool,
}

impl Names {
    pub const fn new(spellings: &'static [&'static str]) -> Names {
        let mut names = Names { spellings, shapes: [[0; 2]; 64], has_patterns: false };
        let mut index = 0;
        while index < spellings.len() {
            let (bytes, mut at) = (spellings[index].as_bytes(), 0);
            while at < bytes.len() && bytes[at] != b'*' {
                at += 1;
            }
            names.has_patterns |= at < bytes.len();
            let (mut first, last) = (0, if let [.., last] = bytes { *last } else { 0 });
            while first < 64 {
                if at == 0 || bytes[0] as usize % 64 == first {
                    // A pattern's members are no shorter than the text before its star.
                    names.shapes[first][0] |= if at < bytes.len() { !0 << length_bit(at) } else { 1 << length_bit(at) };
                    names.shapes[first][1] |= if last == b'*' { !0 } else { 1 << (last % 64) };
                }
                first += 1;
            }
            index += 1;
        }
        names
    }

    #[inline]
    pub fn has(&self, ident: impl AsRef<[u8]>) -> bool {
        self.may_have(ident.as_ref()) && self.search(ident.as_ref())
    }

    /// Most identifiers fail this quick test, and every member passes it.
    #[inline]
    pub fn may_have(&self, ident: &[u8]) -> bool {
        let (first, last) = (ident.first().unwrap_or(&0), ident.last().unwrap_or(&0));
        let [lengths, lasts] = self.shapes[usize::from(first % 64)];
        lengths >> length_bit(ident.len()) & lasts >> (last % 64) & 1 != 0
    }

    fn search(&self, ident: &[u8]) -> bool {
        self.spellings.iter().map(|spelling| spelling.as_bytes()).any(|spelling| {
            spelling.len() == ident.len() && spelling.last() == ident.last() && spelling == ident
                || self.has_patterns && fits(spelling, ident)
        })
    }
}

const fn length_bit(length: usize) -> usize {
    if length < 63 { length } else { 63 }
}

/// A union joins many sets into one, for picking a file's identifiers.
pub struct Union {
    all: Names,
    whole: FxHashSet<&'static [u8]>,
    patterns: Names,
}

impl Union {
    pub fn new(spellings: Vec<&'static str>) -> Union {
        let (patterns, whole): (Vec<_>, Vec<_>) = spellings.iter().partition(|spelling| spelling.contains('*'));
        let whole = whole.into_iter().map(str::as_bytes).collect();
        Union { all: Names::new(spellings.leak()), whole, patterns: Names::new(patterns.leak()) }
    }

    #[inline]
    pub fn may_have(&self, ident: &[u8]) -> bool {
        self.all.may_have(ident)
    }

    pub fn has(&self, ident: &[u8]) -> bool {
        self.may_have(ident) && (self.whole.contains(ident) || self.patterns.has(ident))
    }
}

/// A prefilter tells at once which of many sets may have an identifier.
pub struct Prefilter {
    /// An identifier's first byte, last byte and length each index the bits of the sets that have such a member.
    sets: [[u128; 64]; 3],
}

impl Prefilter {
    /// Several sets may share a bit.
    pub fn bit(number: usize) -> u128 {
        1 << (number % 128)
    }

    pub fn new<'a>(all: impl Iterator<Item = (usize, &'a Names)>) -> Prefilter {
        let mut sets = [[0; 64]; 3];
        for (number, names) in all {
            let [lengths, lasts] = names.shapes.iter().fold([0, 0], |all, one| [all[0] | one[0], all[1] | one[1]]);
            let firsts = (0..64).fold(0, |firsts, first| firsts | u64::from(names.shapes[first][0] != 0) << first);
            for (part, members) in sets.iter_mut().zip([firsts, lasts, lengths]) {
                (0..64)
                    .filter(|index| members >> index & 1 != 0)
                    .for_each(|index| part[index] |= Prefilter::bit(number));
            }
        }
        Prefilter { sets }
    }

    #[inline]
    pub fn candidates(&self, ident: &[u8]) -> u128 {
        let [first, last] = [ident.first(), ident.last()].map(|byte| usize::from(byte.unwrap_or(&0) % 64));
        self.sets[0][first] & self.sets[1][last] & self.sets[2][length_bit(ident.len())]
    }
}

fn fits(pattern: &[u8], ident: &[u8]) -> bool {
    let same = pattern.iter().zip(ident).take_while(|&(wanted, byte)| wanted == byte && *wanted != b'*').count();
    match &pattern[same..] {
        [b'*', inner @ .., b'*'] => ident[same..].windows(inner.len()).any(|part| part[0] == inner[0] && part == inner),
        [b'*', end @ ..] => ident[same..].ends_with(end),
        _ => false,
    }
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
        let idents = ["min", "mine", "__any_sync", "__sync", "half", "__half2", "libm", "glib", ""];
        assert_eq!(idents.map(|ident| names.has(ident)), [true, false, true, false, true, true, true, false, false]);
    }
}
