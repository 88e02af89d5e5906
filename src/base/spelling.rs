//! These functions treat names as text: they tell whether one is valid, and which are like it.

use std::borrow::Cow;

pub fn is_identifier(text: &str) -> bool {
    let mut characters = text.chars();
    characters.next().is_some_and(|first| first.is_ascii_alphabetic() || first == '_')
        && characters.all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// An identifier stays as it is if `replacement` returns None.
pub fn map_identifiers(text: &str, mut replacement: impl FnMut(&str) -> Option<String>) -> String {
    let is_identifier = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let replaced = text.split_inclusive(|c| !is_identifier(c)).flat_map(|part| {
        let ident = part.trim_end_matches(|c| !is_identifier(c));
        [replacement(ident).map_or(Cow::Borrowed(ident), Cow::Owned), part[ident.len()..].into()]
    });
    replaced.collect()
}

/// The result has the candidates that are spelled most like `ident`, best first.
pub fn near_names<'a>(ident: &str, candidates: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let ident = ident.to_lowercase();
    let similarity = |candidate: &str| strsim::normalized_damerau_levenshtein(&ident, &candidate.to_lowercase());
    let mut near: Vec<_> =
        candidates.map(|candidate| (similarity(candidate), candidate)).filter(|(score, _)| *score >= 0.6).collect();
    near.sort_by(|left, right| right.0.total_cmp(&left.0).then(left.1.cmp(right.1)));
    near.dedup();
    near.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

pub fn suggestion<'a>(ident: &str, candidates: impl Iterator<Item = &'a str>) -> Option<String> {
    near_names(ident, candidates).first().map(|near| format!("did you mean `{near}`?"))
}

/// A message shows only this much of a name that the user gave.
pub fn shortened(ident: &str) -> String {
    ident.chars().take(80).collect()
}
