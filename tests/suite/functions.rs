//! Each function that kernels can call has NVIDIA's result types, and its results on edge values.

use crate::harness::compilers::compilers;
use crate::harness::{Tree, repository, simulator};
use serde::Deserialize;
use std::collections::BTreeMap;

#[derive(Deserialize)]
struct Allowed {
    ulps: BTreeMap<String, u64>,
    absolute: BTreeMap<String, f64>,
    left: BTreeMap<String, usize>,
}

/// A key names a signature and a part of its result. The value has its kind, like `f32`, and its bits for each row.
fn results(text: &str) -> BTreeMap<&str, (&str, Vec<u64>)> {
    let read = |line| {
        let [name, kind, words] = Vec::from_iter(str::split(line, '\t'))[..] else { panic!("{line}") };
        (name, (kind, words.split(' ').map(|word| u64::from_str_radix(word, 16).unwrap()).collect()))
    };
    text.lines().map(read).collect()
}

fn agree(kind: &str, [recorded, found]: [u64; 2], ulps: u64, absolute: Option<f64>) -> bool {
    let (sign, infinity) = match kind {
        "f16" => (1 << 15, 0x7c00),
        "b16" => (1 << 15, 0x7f80),
        "f32" => (1 << 31, 0x7f80_0000),
        "f64" => (1 << 63, 0x7ff << 52),
        _ => return recorded == found,
    };
    let value = |bits: u64| if kind == "f64" { f64::from_bits(bits) } else { f32::from_bits(bits as u32).into() };
    match [recorded, found].map(|bits| bits & !sign > infinity) {
        [false, false] => {
            recorded & sign == found & sign && recorded.abs_diff(found) <= ulps
                || absolute.is_some_and(|most| (value(recorded) - value(found)).abs() <= most)
        }
        [first, second] => first && second,
    }
}

#[test]
fn with_sdk_device_functions_differ_only_as_the_manual_says() {
    let tree = Tree::copy_of("tests/functions");
    let (allowed, recorded): (Allowed, _) =
        (toml::from_str(&tree.read("allowed.toml")).unwrap(), tree.read("recorded.txt"));
    tree.run("convert . --to hip").exits(0);
    let program =
        compilers("hip").first().and_then(|compiler| simulator::build(&tree, compiler, "gfx942", "-O2 main.cu"));
    let Some(program) = program else { return };
    let printed = program.run(&tree).exits(0).stdout;
    let (recorded, found) = (results(&recorded), results(&printed));
    assert!(recorded.keys().eq(found.keys()), "record the checks again");

    let mut differences = BTreeMap::<String, usize>::new();
    for ((signature, (kind, words)), (found_kind, found_words)) in recorded.iter().zip(found.values()) {
        let name = signature.trim_start_matches("std::").split('(').next().unwrap();
        let for_float = format!("{name}f");
        let key = if *kind == "f32" && allowed.ulps.contains_key(&for_float) { &for_float } else { name };
        let (ulps, absolute) = (allowed.ulps.get(key).copied().unwrap_or(0), allowed.absolute.get(key).copied());
        let pairs = words.iter().zip(found_words);
        let count =
            if kind == found_kind { pairs.filter(|&(&a, &b)| !agree(kind, [a, b], ulps, absolute)).count() } else { 1 };
        (count > 0).then(|| *differences.entry(name.into()).or_default() += count);
    }
    assert!(differences == allowed.left, "the differences are now:\n{}", toml::to_string(&differences).unwrap());
    let manual = std::fs::read_to_string(repository("docs/kernels.md")).unwrap();
    for name in differences.keys() {
        let is_listed = |name: &str| manual.contains(&format!("`{name}`"));
        assert!(is_listed(name) || name.strip_suffix('f').is_some_and(is_listed), "the manual lacks {name}");
    }
}
