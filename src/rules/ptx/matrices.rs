//! This module translates `mma`, `ldmatrix` and `stmatrix`.

use super::Translator;
use crate::syntax::ptx::{Instruction, Operand};

/// Each type that can be multiplied is listed with its width in bits.
const FACTORS: [(&str, usize); 11] = [
    ("f16", 16),
    ("bf16", 16),
    ("tf32", 32),
    ("f64", 64),
    ("e4m3", 8),
    ("e5m2", 8),
    ("s8", 8),
    ("u8", 8),
    ("s4", 4),
    ("u4", 4),
    ("b1", 1),
];

fn parts<'o, 'a>(operand: &'o Operand<'a>) -> &'o [Operand<'a>] {
    if let Operand::Vector(parts) = operand { parts } else { std::slice::from_ref(operand) }
}

fn bits_of(factor: &str) -> Option<usize> {
    FACTORS.iter().find(|(name, _)| *name == factor).map(|&(_, bits)| bits)
}

/// A shape such as `m16n8k8` gives the rows (`m`) and the depth (`k`).
fn shape(part: &str) -> Option<(usize, usize)> {
    let (rows, depth) = part.strip_prefix('m')?.split_once("n8k")?;
    Some((rows.parse().ok().filter(|rows| [8, 16].contains(rows))?, depth.parse().ok().filter(|&depth| depth <= 256)?))
}

impl Translator {
    /// This writes a vector's registers as a list in braces. The result is None unless there are `count` of them.
    fn list(&self, operand: &Operand, r#type: &str, count: usize) -> Option<String> {
        let values = parts(operand).iter().map(|part| self.read(part, r#type)).collect::<Option<Vec<_>>>()?;
        (values.len() == count).then(|| format!("{{{}}}", values.join(", ")))
    }

    fn spread(&self, target: &Operand, registers: &str, count: usize) -> Option<String> {
        let writes = parts(target).iter().enumerate().map(|(at, part)| self.write(part, &format!("ptx_all.x[{at}]")));
        let writes = writes.collect::<Option<Vec<_>>>().filter(|writes| writes.len() == count)?;
        Some(format!("{{ auto ptx_all = {registers}; {} }}", writes.join(" ")))
    }

    pub(super) fn multiply(&self, instruction: &Instruction) -> Option<String> {
        let is_plain = |part: &&str| !["sync", "aligned", "satfinite", "rn", "popc", "and", "xor"].contains(part);
        let (shapes, rest): (Vec<_>, Vec<_>) =
            instruction.opcode.split('.').skip(1).filter(is_plain).partition(|part| shape(part).is_some());
        let (layouts, types): (Vec<_>, Vec<_>) = rest.into_iter().partition(|part| ["row", "col"].contains(part));
        let ([size], &[in_d, in_a, in_b, in_c], [d, a, b, c]) = (&shapes[..], &types[..], &instruction.operands[..])
        else {
            return None;
        };
        let ((rows, depth), bits) = (shape(size)?, bits_of(in_a).filter(|&bits| bits_of(in_b) == Some(bits))?);
        let is_of_quads = (rows, depth, bits) == (8, 4, 16);
        let sums = if is_of_quads { 8 } else { rows / 4 };
        let count = |r#type: &str| if r#type == "f16" { sums / 2 } else { sums };
        let before = self.list(c, if in_c == "f16" { "u32" } else { in_c }, count(in_c))?;
        let mut all = if is_of_quads {
            let (a, b, &[order_a, order_b]) = (self.list(a, "u32", 2)?, self.list(b, "u32", 2)?, &layouts[..]) else {
                return None;
            };
            format!(
                "ptx::mma_of_quads<{}, {}, {}>({a}, {b}, {before})",
                order_a == "row",
                order_b == "col",
                in_d == "f32"
            )
        } else {
            let (word, words) = (if bits == 64 { "f64" } else { "u32" }, depth * bits.min(32) / 128);
            let (a, b) = (
                self.list(a, word, words * rows / 8)?,
                self.list(b, word, words).filter(|_| layouts == ["row", "col"])?,
            );
            let way = if instruction.has("xor") { "b1_xor" } else { "b1_and" };
            let [in_a, in_b] =
                [in_a, in_b].map(|name| format!("gpuport::matrix::{}", if bits == 1 { way } else { name }));
            format!("ptx::mma<{in_a}, {in_b}>({a}, {b}, {before}, {})", instruction.has("satfinite"))
        };
        if in_d == "f16" {
            all = format!("ptx::in_pairs({all})");
        }
        self.spread(d, &all, count(in_d))
    }

    pub(super) fn move_squares(&self, instruction: &Instruction) -> Option<String> {
        let is_known = |part: &&str| ["sync", "aligned", "m8n8", "trans", "shared", "shared::cta"].contains(part);
        let others = Vec::from_iter(instruction.modifiers().filter(|part| !is_known(part)));
        let (&[count], [first, second], ["b16"]) = (&others[..], &instruction.operands[..], &instruction.types()[..])
        else {
            return None;
        };
        let count = count.strip_prefix('x')?.parse().ok().filter(|count| [1, 2, 4].contains(count))?;
        let is_turned = instruction.has("trans");
        let row = |at| {
            Some(format!(
                "ptx::{}({})",
                if instruction.opcode.contains(".shared") { "u32" } else { "u64" },
                self.address(at)?
            ))
        };
        if instruction.name() == "ldmatrix" {
            self.spread(first, &format!("ptx::ldmatrix<{count}, {is_turned}>({})", row(second)?), count)
        } else {
            Some(format!("ptx::stmatrix<{is_turned}>({}, {});", row(first)?, self.list(second, "u32", count)?))
        }
    }
}
