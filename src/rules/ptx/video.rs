//! This module translates the video instructions, which work on parts of words.

use super::Translator;
use crate::syntax::ptx::{Instruction, Operand};
use crate::table::support::PTX_VIDEO;

const OPERATIONS: [&str; 10] = ["vadd", "vsub", "vabsdiff", "vmin", "vmax", "vavrg", "vshl", "vshr", "vset", "vmad"];
const COMPARISONS: [&str; 6] = ["eq", "ne", "lt", "le", "gt", "ge"];
const MODIFIERS: [&str; 9] = ["sat", "add", "min", "max", "clamp", "wrap", "po", "shr7", "shr15"];

/// An operand such as `-%1.h0` has a register, a selector and a sign. The selector may be empty.
fn split<'o, 'a>(operand: &'o Operand<'a>) -> (&'o Operand<'a>, &'a str, bool) {
    match operand {
        Operand::Part { whole, selector, is_negated } => (whole, selector, *is_negated),
        _ => (operand, "", false),
    }
}

/// A selector starts with a letter for the size of its parts. The result is C++ for a type of that size.
fn part_type(r#type: &str, selector: &str) -> String {
    let (sign, size) = (if r#type == "s32" { "signed" } else { "unsigned" }, selector.get(..1));
    format!("{sign} {}", if size == Some("b") { "char" } else { size.map_or("int", |_| "short") })
}

fn index(selector: &str) -> Option<&str> {
    matches!(selector, "" | "h0" | "h1" | "b0" | "b1" | "b2" | "b3").then(|| selector.get(1..).unwrap_or("0"))
}

/// In the other forms on whole words, NVIDIA's present GPUs don't compute what PTX's manual says.
fn is_reliable(instruction: &Instruction, operation: &str, [d, a, b]: [&str; 3]) -> bool {
    let (saturates, selector) = (instruction.has("sat"), instruction.operands.first().map_or("", |it| split(it).1));
    let is_alike = [a, b] == [d; 2];
    let is_in_range = matches!(operation, "vmin" | "vmax");
    if operation == "vmad" {
        [a, b] == ["s32"; 2] || instruction.modifiers().all(|it| it == "po")
    } else if saturates && selector.is_empty() && operation == "vadd" && [a, b] == ["s32"; 2] {
        true
    } else if instruction.has("min") || instruction.has("max") {
        is_alike && (is_in_range || matches!(operation, "vadd" | "vsub") && d == "s32") && !(saturates && d == "u32")
    } else if saturates {
        let clamps = d == "s32" || is_in_range || operation.starts_with("vsh") || is_alike && operation != "vadd";
        selector.is_empty() && clamps
    } else {
        selector != "h1"
    }
}

impl Translator {
    pub(super) fn video(&mut self, instruction: &Instruction) -> Option<String> {
        self.needs.get_mut().headers.insert(PTX_VIDEO);
        let (name, types) = (instruction.name(), instruction.types());
        let stem = name.trim_end_matches(['2', '4']);
        let comparison = instruction.modifiers().find(|it| COMPARISONS.contains(it));
        let (operation, types) = match (stem, &types[..]) {
            ("vset", &[a, b]) => (comparison?, ["u32", a, b]),
            (_, &[d, a, b]) if OPERATIONS.contains(&stem) => (stem, [d, a, b]),
            _ => return None,
        };
        let is_known = |modifier: &str| MODIFIERS.contains(&modifier) || Some(modifier) == comparison;
        if !instruction.modifiers().all(is_known) || types.iter().any(|it| !matches!(*it, "u32" | "s32")) {
            return None;
        }
        let value = match &name[stem.len()..] {
            "" if !is_reliable(instruction, operation, types) => return None,
            "" if stem == "vmad" => self.multiply_parts(instruction, types)?,
            "" => self.scalar(instruction, operation, types)?,
            count => self.packed(instruction, operation, types, count.parse().ok()?)?,
        };
        self.write(split(instruction.operands.first()?).0, &format!("unsigned({value})"))
    }

    fn part(&self, operand: &Operand, r#type: &str) -> Option<String> {
        let (whole, selector, _) = split(operand);
        let word = self.read(whole, "u32")?;
        Some(format!("ptx::video::part<{}>({word}, {})", part_type(r#type, selector), index(selector)?))
    }

    fn scalar(&self, instruction: &Instruction, operation: &str, [in_d, in_a, in_b]: [&str; 3]) -> Option<String> {
        let [d, a, b, rest @ ..] = &instruction.operands[..] else { return None };
        let (selector, mut b) = (split(d).1, self.part(b, in_b)?);
        if instruction.has("clamp") {
            b = format!("ptx::video::vmin({b}, 32)");
        } else if instruction.has("wrap") {
            b += " & 31";
        }
        let (mut value, like) =
            (format!("ptx::video::{operation}({}, {b})", self.part(a, in_a)?), part_type(in_d, selector));
        if instruction.has("sat") {
            value = format!("ptx::video::sat<{like}>({value})");
        }
        match (instruction.modifiers().find(|it| ["add", "min", "max"].contains(it)), rest) {
            (None, []) if selector.is_empty() => Some(value),
            (None, [c]) => {
                Some(format!("ptx::video::merge<{like}>({}, {}, {value})", self.read(c, "u32")?, index(selector)?))
            }
            // NVIDIA's GPUs extend the sign of such a sum, and then compare it with no sign.
            (Some(second @ ("min" | "max")), [c]) if operation == "vadd" && in_d == "u32" => {
                let function = if second == "min" { "least" } else { "most" };
                Some(format!("ptx::{function}(ptx::u64(ptx::s32({value})), ptx::u64({}))", self.read(c, "u32")?))
            }
            (Some(second), [c]) => {
                Some(format!("ptx::video::v{second}(ptx::{in_d}({value}), {})", self.read(c, in_d)?))
            }
            _ => None,
        }
    }

    fn multiply_parts(&self, instruction: &Instruction, [_, in_a, in_b]: [&str; 3]) -> Option<String> {
        let [_, a, b, c] = &instruction.operands[..] else { return None };
        let (is_product_negated, (c, _, is_c_negated)) = (split(a).2 != split(b).2, split(c));
        let like = if in_a == "s32" || in_b == "s32" || is_product_negated || is_c_negated { "s32" } else { "u32" };
        let value = format!(
            "({}__int128({}) * {} {} {}{}) >> {}",
            if is_product_negated { "-" } else { "" },
            self.part(a, in_a)?,
            self.part(b, in_b)?,
            if is_c_negated { "-" } else { "+" },
            self.read(c, like)?,
            if instruction.has("po") { " + 1" } else { "" },
            instruction.modifiers().find_map(|it| it.strip_prefix("shr")).unwrap_or("0"),
        );
        Some(if instruction.has("sat") { format!("ptx::video::sat<{}>({value})", part_type(like, "")) } else { value })
    }

    fn packed(&self, instruction: &Instruction, operation: &str, types: [&str; 3], count: usize) -> Option<String> {
        let [d, a, b, c] = &instruction.operands[..] else { return None };
        let (letter, low, high) = if count == 2 { ("h", "10", "32") } else { ("b", "3210", "7654") };
        let digits = |operand, usual| {
            let digits =
                Some(split(operand).1).filter(|it| !it.is_empty()).map_or(Some(usual), |it| it.strip_prefix(letter));
            digits.filter(|it| it.len() <= count && it.bytes().all(|digit| (b'0'..b'8').contains(&digit)))
        };
        let mask: u32 = digits(d, low)?.bytes().map(|digit| 1 << (digit - b'0')).sum();
        let [in_d, in_a, in_b] = types.map(|it| part_type(it, letter));
        let words = [a, b, c].map(|it| self.read(split(it).0, "u32")).into_iter().collect::<Option<Vec<_>>>()?;
        Some(format!(
            "ptx::video::each<{in_a}, {in_b}, {in_d}, ptx::video::{operation}>({}, 0x{}, 0x{}, {mask}, {}, {})",
            words.join(", "),
            digits(a, low)?,
            digits(b, high)?,
            instruction.has("sat"),
            instruction.has("add"),
        ))
    }
}
