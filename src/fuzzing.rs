//! The targets in `fuzz/` call these functions, which panic at a fault. All but `ptx` take options from the first byte.

use crate::base::general_lints::INTERNAL_ERROR;
use crate::base::{BuildSystem, Language, Vendor};
use crate::builds;
use crate::builds::common::Surroundings;
use crate::lower::text::LaunchStyle;
use crate::lower::{Analysis, Options, Support, analyze_alone};

fn options(choice: u8) -> Options {
    let support = [Support::Headers, Support::Inline, Support::None][usize::from(choice >> 2) % 3];
    let mut options = Options::new(Vendor::BOTH[usize::from(choice & 1)]).with_support(support);
    options.layout.launch = if choice & 2 == 0 { LaunchStyle::Chevrons } else { LaunchStyle::Ggl };
    options
}

fn assert_sound(mut analysis: Analysis, text: &[u8]) {
    let diagnostics = analysis.diagnostics_after("input", &analysis.edits.apply(text));
    assert!(diagnostics.iter().all(|diagnostic| diagnostic.rule != INTERNAL_ERROR.name));
}

/// This exercises the lexer and every rule.
pub fn source(input: &[u8]) {
    let Some((&choice, text)) = input.split_first() else { return };
    assert_sound(analyze_alone(Language::Kernel, text, &options(choice)), text);
}

/// The input is the text of an `asm` statement.
pub fn ptx(input: &[u8]) {
    let (opening, operands) =
        (b"__device__ void f(int a, float b, long c) { asm(\"", b"\" : \"+r\"(a) : \"f\"(b), \"l\"(c)); }");
    let text = [opening, input, operands].concat();
    assert_sound(analyze_alone(Language::Kernel, &text, &Options::new(Vendor::Hip)), &text);
}

/// This exercises each kind of build file.
pub fn build_file(input: &[u8]) {
    let Some((&choice, text)) = input.split_first() else { return };
    let systems = [BuildSystem::CMake, BuildSystem::Make, BuildSystem::Shell, BuildSystem::Setuptools];
    let (system, surroundings) = (systems[usize::from(choice >> 6)], Surroundings::default());
    assert_sound(builds::analyze(text, system, true, &options(choice), &surroundings, Vec::new()), text);
}

#[test]
fn each_target_takes_every_first_byte() {
    for choice in 0..=u8::MAX {
        source(&[&[choice][..], b"k<<<1, warpSize>>>(hipSuccess);"].concat());
        ptx(&[&[choice][..], b"add.u32 %0, %0, 1;"].concat());
        build_file(&[&[choice][..], b"nvcc -arch=sm_80 a.cu"].concat());
    }
}
