//! This module reads PTX statements.

#[derive(Clone, Debug, PartialEq)]
pub enum Operand<'a> {
    /// The operand has the form `%0`.
    Argument(usize),
    /// The name is a register's, without its `%`.
    Name(&'a str),
    Number(&'a str),
    Not(Box<Operand<'a>>),
    /// The operand has the form `{a, b}`.
    Vector(Vec<Operand<'a>>),
    /// The operand has the form `[a + 4]`.
    Address(Box<Operand<'a>>, Option<Box<Operand<'a>>>),
    /// The operand has the form `-a.h0`, with a selector, a sign or both.
    Part {
        whole: Box<Operand<'a>>,
        selector: &'a str,
        is_negated: bool,
    },
    /// The operand has the form `a|p`.
    Both(Box<Operand<'a>>, Box<Operand<'a>>),
}

pub struct Instruction<'a> {
    pub guard: Option<Operand<'a>>,
    pub opcode: &'a str,
    pub operands: Vec<Operand<'a>>,
}

pub enum Statement<'a> {
    Open,
    Close,
    Declare(&'a str, Vec<String>),
    Label(&'a str),
    Instruction(Instruction<'a>),
}

const MOST_REGISTERS: usize = 256;
const MOST_STATEMENTS: usize = 10_000;

/// The width is in bits.
pub fn width(r#type: &str) -> Option<u32> {
    match r#type {
        "pred" => Some(1),
        "f16x2" | "bf16x2" => Some(32),
        "bf16" | "f16" => Some(16),
        "f32" | "f64" => r#type[1..].parse().ok(),
        _ => r#type.strip_prefix(['b', 'u', 's']).filter(|bits| ["8", "16", "32", "64"].contains(bits))?.parse().ok(),
    }
}

impl<'a> Instruction<'a> {
    pub fn name(&self) -> &'a str {
        self.opcode.split('.').next().unwrap_or_default()
    }

    pub fn types(&self) -> Vec<&'a str> {
        self.opcode.split('.').filter(|part| width(part).is_some()).collect()
    }

    /// The modifiers are what follows the name, less the types.
    pub fn modifiers(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.opcode.split('.').skip(1).filter(|part| width(part).is_none())
    }

    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers().any(|found| found == modifier)
    }
}

/// The error holds the start of the statement that can't be read.
pub fn parse(text: &str) -> Result<Vec<Statement<'_>>, String> {
    let (mut statements, mut rest) = (Vec::new(), text.trim_start());
    while !rest.is_empty() {
        let (length, statement) = match rest.as_bytes() {
            [b'{', ..] => (1, Some(Statement::Open)),
            [b'}', ..] => (1, Some(Statement::Close)),
            [b';', ..] => (1, None),
            [b'/', b'/', ..] => (rest.find('\n').unwrap_or(rest.len()), None),
            [b'/', b'*', ..] => (rest.find("*/").map_or(rest.len(), |end| end + 2), None),
            _ if label(rest).is_some() => (rest.find(':').unwrap_or_default() + 1, label(rest).map(Statement::Label)),
            _ => {
                let end = rest.find(';').unwrap_or(rest.len());
                let shown = || {
                    rest.split([' ', '\t', '\n', ';'])
                        .find(|word| !word.starts_with('@'))
                        .unwrap_or(rest)
                        .chars()
                        .take(60)
                        .collect::<String>()
                };
                (end, Some(statement(&rest[..end]).filter(|_| statements.len() < MOST_STATEMENTS).ok_or_else(shown)?))
            }
        };
        statements.extend(statement);
        rest = rest[length..].trim_start();
    }
    Ok(statements)
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !"._:".contains(c)).unwrap_or(text.len()))
}

fn is_name(text: &str) -> bool {
    crate::base::is_identifier(text)
}

/// The compiler puts a number of the statement's own in place of `%=`.
fn is_label_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_$%=".contains(c)
}

fn label(text: &str) -> Option<&str> {
    let (name, rest) = text.split_at(text.find(|c| !is_label_part(c))?);
    rest.trim_start().strip_prefix(':').filter(|rest| !name.is_empty() && !rest.starts_with(':')).map(|_| name)
}

fn statement(text: &str) -> Option<Statement<'_>> {
    if let Some(rest) = text.strip_prefix(".reg") {
        let (r#type, list) = first_word(rest);
        let mut names = Vec::new();
        for name in list.split(',').map(|name| name.trim().trim_start_matches('%')) {
            match name.strip_suffix('>').and_then(|name| name.split_once('<')) {
                Some((stem, count)) => names.extend(
                    (0..count.parse::<usize>().ok()?.min(MOST_REGISTERS + 1)).map(|index| format!("{stem}{index}")),
                ),
                None => names.push(name.into()),
            }
            (names.len() <= MOST_REGISTERS).then_some(())?;
        }
        let is_valid = !names.is_empty() && names.iter().all(|name| is_name(name) && name != "carry");
        return is_valid.then_some(Statement::Declare(r#type.strip_prefix('.')?, names));
    }
    let (guard, text) = match text.strip_prefix('@') {
        Some(rest) => {
            rest.split_once(char::is_whitespace).and_then(|(guard, rest)| Some((Some(simple(guard)?), rest)))?
        }
        None => (None, text),
    };
    let (opcode, list) = first_word(text);
    if matches!(opcode, "bra" | "bra.uni") {
        let operands = vec![Operand::Name(Some(list.trim()).filter(|name| name.chars().all(is_label_part))?)];
        return Some(Statement::Instruction(Instruction { guard, opcode, operands }));
    }
    let mut depth = 0;
    let at_comma = |c: char| {
        depth += i32::from("{[".contains(c)) - i32::from("}]".contains(c));
        c == ',' && depth == 0
    };
    let operands = list.split(at_comma).filter(|_| !list.trim().is_empty()).map(operand).collect::<Option<_>>()?;
    (!opcode.is_empty() && !opcode.ends_with(':')).then_some(Statement::Instruction(Instruction {
        guard,
        opcode,
        operands,
    }))
}

fn operand(text: &str) -> Option<Operand<'_>> {
    let text = text.trim();
    if let Some(list) = text.strip_prefix('{') {
        return list.strip_suffix('}')?.split(',').map(simple).collect::<Option<_>>().map(Operand::Vector);
    }
    if let Some(address) = text.strip_prefix('[') {
        let address = address.strip_suffix(']')?;
        return Some(match address.split_once('+') {
            Some((base, offset)) => Operand::Address(simple(base)?.into(), Some(simple(offset)?.into())),
            None => Operand::Address(simple(address)?.into(), None),
        });
    }
    let is_selector =
        |it: &str| it.starts_with(['b', 'h']) && it.len() > 1 && it[1..].bytes().all(|it| it.is_ascii_digit());
    let (whole, selector) = text.rsplit_once('.').filter(|(_, last)| is_selector(last)).unwrap_or((text, ""));
    let negated =
        whole.strip_prefix('-').filter(|rest| rest.starts_with(|c: char| c == '%' || c.is_ascii_alphabetic()));
    if !selector.is_empty() || negated.is_some() {
        return Some(Operand::Part {
            whole: simple(negated.unwrap_or(whole))?.into(),
            selector,
            is_negated: negated.is_some(),
        });
    }
    match text.split_once('|') {
        Some((first, second)) => Some(Operand::Both(simple(first)?.into(), simple(second)?.into())),
        None => simple(text),
    }
}

fn simple(text: &str) -> Option<Operand<'_>> {
    let (is_negated, text) = text.trim().strip_prefix('!').map_or((false, text.trim()), |rest| (true, rest.trim()));
    let bare = text.trim_start_matches('%');
    let operand = match bare.parse() {
        Ok(index) if bare != text => Operand::Argument(index),
        _ if bare == text && text.trim_start_matches(['-', '(', '~']).starts_with(|c: char| c.is_ascii_digit()) => {
            Operand::Number(text)
        }
        _ => bare.split('.').all(is_name).then_some(Operand::Name(bare))?,
    };
    Some(if is_negated { Operand::Not(operand.into()) } else { operand })
}

#[cfg(test)]
mod tests {
    use super::Operand::*;
    use super::*;

    fn instruction(text: &str) -> Instruction<'_> {
        match parse(text).unwrap().pop() {
            Some(Statement::Instruction(instruction)) => instruction,
            _ => panic!("{text} ends in no instruction"),
        }
    }

    #[test]
    fn an_opcode_is_a_name_with_modifiers_and_types() {
        let found = instruction("cvt.rn.sat.f16x2.f32 %0, %1, %2;");
        assert_eq!((found.name(), found.types()), ("cvt", vec!["f16x2", "f32"]));
        assert_eq!(Vec::from_iter(found.modifiers()), ["rn", "sat"]);
        assert!(instruction("ld.shared::cta.b32 %0, [%1]").has("shared::cta"));
    }

    #[test]
    fn every_form_of_operand_is_read() {
        let found = instruction("@!p op {%0, _}, [%1 + -4], [a], %%tid.x, 0f3F800000, q|!r;");
        let expected = [
            Vector(vec![Argument(0), Name("_")]),
            Address(Argument(1).into(), Some(Number("-4").into())),
            Address(Name("a").into(), None),
            Name("tid.x"),
            Number("0f3F800000"),
            Both(Name("q").into(), Not(Name("r").into()).into()),
        ];
        assert_eq!((found.guard, found.operands), (Some(Not(Name("p").into())), expected.into()));
    }

    #[test]
    fn blocks_declare_registers_and_comments_are_skipped() {
        let statements = parse("{ // a; b\n .reg .b32 r<2>, %t; /* c; */ ; }").unwrap();
        assert!(matches!(
            &statements[..],
            [Statement::Open, Statement::Declare("b32", names), Statement::Close] if *names == ["r0", "r1", "t"]
        ));
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let fault = |text: &str| parse(text).err();
        assert_eq!(fault("mov.b32 %0, 1; $L_%= : @p bra.uni $L_%=;"), None);
        assert_eq!(fault("bra a + b;").unwrap(), "bra");
        assert_eq!(fault("@p ld.b32 %0, [%1;").unwrap(), "ld.b32");
        assert_eq!(fault(&format!(".reg .b32 r<{}>;", MOST_REGISTERS + 1)).unwrap(), ".reg");
        assert_eq!(fault(&"exit;".repeat(MOST_STATEMENTS)), None);
        assert!(fault(&"exit;".repeat(MOST_STATEMENTS + 1)).is_some());
    }

    #[test]
    fn types_have_their_widths() {
        assert_eq!(
            ["pred", "u8", "bf16", "f16x2", "s64", "b128", "sat"].map(width),
            [Some(1), Some(8), Some(16), Some(32), Some(64), None, None]
        );
    }
}
