//! This module turns the text of an inline PTX statement into C++ that calls `support/device/ptx.h`.

mod arithmetic;
mod barriers;
mod labels;
mod matrices;
mod memory;
mod moves;
mod registers;
mod video;

pub use registers::Registers;

use crate::syntax::ptx::{Instruction, Operand, Statement, parse, width};
use crate::syntax::{Macro, Source, evaluate};
use crate::table::names::{PTX_OF_MATRICES, PTX_OF_WARPS};
use crate::table::support::{PTX_MATRIX, SupportHeader};
use serde::Deserialize;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

#[derive(Deserialize)]
struct Table {
    /// Each entry has the result's type, the operands' types and the C++.
    instructions: BTreeMap<String, [String; 3]>,
    /// These have functions for halves and bfloat16. Each comes with the function's name and its number of operands.
    halves: BTreeMap<String, (String, usize)>,
    comparisons: BTreeMap<String, String>,
    registers: BTreeMap<String, String>,
    /// These say how a register differs from the one that it stands for.
    cautions: BTreeMap<String, String>,
}

static TABLE: LazyLock<Table> =
    LazyLock::new(|| toml::from_str(include_str!("../../../mappings/ptx/instructions.toml")).expect("a test reads it"));

pub const CARRY: &str = "ptx_carry";
/// The variable that holds an operand of the statement is named with this prefix and the operand's number.
pub const OPERAND: &str = "gpuport_";

#[derive(Default)]
pub struct Translation {
    /// These are C++ statements, in which `gpuport_0` and so on are the operands and `ptx` is the helpers' namespace.
    pub lines: Vec<String>,
    pub needs: Needs,
}

#[derive(Default)]
pub struct Needs {
    pub operands: BTreeSet<usize>,
    /// These come on top of `ptx.h`.
    pub headers: BTreeSet<SupportHeader>,
    pub calls_helpers: bool,
    pub sets_carry: bool,
    pub reads_carry: bool,
    pub caution: Option<&'static String>,
    /// The code takes a warp for 32 lanes.
    pub uses_lanes: bool,
}

struct Translator {
    operand_count: usize,
    registers: Registers,
    needs: RefCell<Needs>,
}

/// The error names the instruction or the register that has no C++. `is_used_later` tells whether a later statement
/// of the function names a register.
pub fn translate(
    text: &str,
    operand_count: usize,
    registers: &mut Registers,
    is_used_later: &dyn Fn(&str) -> bool,
    needs: Needs,
) -> Result<Translation, String> {
    let statements = parse(text)?;
    let labels = labels::targets(&statements)?;
    let mut translator = Translator { operand_count, registers: registers.clone(), needs: needs.into() };
    let (is_paired, mut paired_depth) = (paired_braces(&statements), 0);
    // The statement gets a block of its own anyway.
    let is_open = |statement: &Statement| matches!(statement, Statement::Open);
    let is_one_block =
        matches!(&statements[..], [Statement::Open, inner @ .., Statement::Close] if !inner.iter().any(is_open));
    let (mut lines, mut fault) = (Vec::new(), None);
    for (statement, is_paired) in statements.into_iter().zip(is_paired) {
        let brace = |text: &str| if is_paired && !is_one_block { text.into() } else { String::new() };
        let line = match statement {
            Statement::Open => {
                paired_depth += usize::from(is_paired);
                translator.registers.open();
                Ok(brace("{"))
            }
            Statement::Close => {
                paired_depth -= usize::from(is_paired);
                translator.registers.close().map(|()| brace("}")).ok_or("}".into())
            }
            Statement::Declare(r#type, names) => {
                let is_shared = |name: &str| paired_depth == 0 && is_used_later(name);
                // No jump may pass a variable that has a first value.
                let first_value = if labels.is_empty() { " = 0" } else { "" };
                translator.registers.declare(r#type, names, first_value, is_shared).ok_or(format!(".reg.{type}"))
            }
            Statement::Label(name) => Ok(labels::mark(name, &labels)),
            Statement::Instruction(instruction) => translator.run(&instruction),
        };
        // The registers stay in step, so that no later statement is blamed for this one.
        match line {
            Ok(line) => lines.extend(Some(line).filter(|line| !line.is_empty())),
            Err(name) => fault = fault.or(Some(name)),
        }
    }
    *registers = translator.registers;
    fault.map_or(Ok(Translation { lines: labels::enclose(lines, &labels), needs: translator.needs.into_inner() }), Err)
}

/// The result says for each statement whether it is a brace whose partner is in the list too.
fn paired_braces(statements: &[Statement]) -> Vec<bool> {
    let (mut is_paired, mut open) = (vec![false; statements.len()], Vec::new());
    for (index, statement) in statements.iter().enumerate() {
        match statement {
            Statement::Open => open.push(index),
            Statement::Close => {
                open.pop().into_iter().for_each(|partner| (is_paired[partner], is_paired[index]) = (true, true))
            }
            _ => {}
        }
    }
    is_paired
}

fn is_float(r#type: &str) -> bool {
    r#type.contains('f')
}

/// This names the helper that reads a register as a type.
fn reader(r#type: &str) -> String {
    format!(
        "ptx::{}",
        if r#type.starts_with('b') && !is_float(r#type) { r#type.replace('b', "u") } else { r#type.into() }
    )
}

/// The resulting type holds a value's bits unchanged.
fn stored(r#type: &str) -> String {
    if r#type.contains("f16") { format!("u{}", width(r#type).unwrap_or(32)) } else { r#type.into() }
}

impl Translator {
    fn run(&mut self, instruction: &Instruction) -> Result<String, String> {
        let is_unknown =
            |operand: &&Operand| matches!(operand, Operand::Name(name) if *name != "_") && self.raw(operand).is_none();
        let operands = instruction.operands.iter().chain(&instruction.guard).filter(|_| instruction.name() != "bra");
        if let Some(Operand::Name(name)) = operands.into_iter().find(is_unknown) {
            return Err(format!("%{name}"));
        }
        let needs = self.needs.get_mut();
        needs.uses_lanes |= PTX_OF_WARPS.has(instruction.opcode);
        needs.headers.extend(PTX_OF_MATRICES.has(instruction.opcode).then_some(PTX_MATRIX));
        let code = match instruction.name() {
            _ if TABLE.instructions.contains_key(instruction.opcode) => self.compute(instruction),
            name if name.starts_with('v') && name != "vote" => self.video(instruction),
            _ if instruction.has("relu") => self.rectified(instruction),
            "bra" => labels::jump(instruction),
            "mma" => self.multiply(instruction),
            "ldmatrix" | "stmatrix" => self.move_squares(instruction),
            "mbarrier" => self.mbarrier(instruction),
            "cp" if instruction.has("mbarrier") => self.arrive_after_copies(instruction),
            "createpolicy" => self.write(instruction.operands.first().ok_or(instruction.opcode)?, "0"),
            "ld" | "ldu" | "st" => self.access(instruction),
            "atom" | "red" => self.atomic(instruction),
            "cp" | "prefetch" | "prefetchu" => self.copy(instruction),
            "mov" => self.r#move(instruction),
            "cvt" => self.convert(instruction),
            "shfl" => self.shuffle(instruction),
            "setp" | "set" => self.compare(instruction),
            "bar" | "barrier" => self.barrier(instruction),
            _ => self.on_halves(instruction).or_else(|| self.compute(instruction)),
        };
        let guard = instruction.guard.as_ref().map(|guard| self.read(guard, "pred"));
        match (code, guard) {
            (Some(code), None) => Ok(code),
            (Some(code), Some(Some(condition))) => Ok(format!("if ({condition}) {{ {code} }}")),
            _ => Err(instruction.opcode.into()),
        }
    }

    /// This gives an operand's C++, whatever its type.
    fn raw(&self, operand: &Operand) -> Option<String> {
        let mut needs = self.needs.borrow_mut();
        match *operand {
            Operand::Argument(index) if index < self.operand_count => {
                needs.operands.insert(index);
                Some(format!("{OPERAND}{index}"))
            }
            Operand::Name(name) => self.registers.variable(name).map(String::from).or_else(|| {
                needs.uses_lanes |= PTX_OF_WARPS.has(name);
                needs.caution = needs.caution.or(TABLE.cautions.get(name));
                TABLE.registers.get(name).cloned()
            }),
            _ => None,
        }
    }

    fn read(&self, operand: &Operand, r#type: &str) -> Option<String> {
        self.needs.borrow_mut().calls_helpers = true;
        let value = match operand {
            Operand::Not(inner) if r#type == "pred" => return Some(format!("!{}", self.read(inner, r#type)?)),
            Operand::Number(text) => literal(text, r#type)?,
            _ => self.raw(operand)?,
        };
        Some(format!("{}({value})", reader(r#type)))
    }

    fn write(&self, operand: &Operand, value: &str) -> Option<String> {
        self.needs.borrow_mut().calls_helpers = true;
        match operand {
            Operand::Name("_") => Some(format!("(void)({value});")),
            Operand::Name(name) if self.registers.variable(name).is_none() => None,
            _ => Some(format!("ptx::set({}, {value});", self.raw(operand)?)),
        }
    }

    /// All values are worked out before any is written, since a result may also be an operand.
    fn write_all(&self, pairs: &[(&Operand, String)]) -> Option<String> {
        if let [(operand, value)] = pairs {
            return self.write(operand, value);
        }
        let values =
            pairs.iter().enumerate().map(|(index, (_, value))| Some(format!("auto gpuport_part{index} = {value};")));
        let writes =
            pairs.iter().enumerate().map(|(index, (operand, _))| self.write(operand, &format!("gpuport_part{index}")));
        Some(format!("{{ {} }}", values.chain(writes).collect::<Option<Vec<_>>>()?.join(" ")))
    }
}

/// This writes a number as C++, with the bits that it has in the given type.
fn literal(text: &str, r#type: &str) -> Option<String> {
    let digits = text.trim_start_matches('-');
    let is_hex =
        |digits: &str, length: usize| digits.len() == length && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    let exact = |value: String| if r#type == "f64" { format!("double({value})") } else { format!("float({value})") };
    match digits.get(..2) {
        Some("0f" | "0F") if is_hex(&digits[2..], 8) && digits == text => {
            Some(exact(format!("ptx::f32(0x{})", &digits[2..])))
        }
        Some("0d" | "0D") if is_hex(&digits[2..], 16) && digits == text => Some(if r#type == "f32" {
            exact(format!("ptx::f64(0x{}ull)", &digits[2..]))
        } else {
            format!("0x{}ull", &digits[2..])
        }),
        _ if matches!(r#type, "f32" | "f64") => {
            digits.parse::<f64>().ok().filter(|value| value.is_finite()).map(|_| exact(text.into()))
        }
        _ if is_float(r#type) => None,
        // PTX works constant expressions out as C does, in 64 bits.
        _ if digits.contains(|c: char| !c.is_ascii_alphanumeric()) => {
            let lexed = crate::syntax::Lexed::new(text.as_bytes());
            let source = Source::new(text.as_bytes(), &lexed);
            evaluate(&source, &source.all().range(), &|_| Macro::Unknown).map(|value| format!("{value}ll"))
        }
        _ => crate::syntax::integer(digits.as_bytes()).map(|value| {
            let suffix = if (0..=i64::from(i32::MAX)).contains(&value) { "" } else { "ull" };
            format!("{}{suffix}", text.trim_end_matches(['u', 'U', 'l', 'L']))
        }),
    }
}
