//! Reads a row's signatures: `[device] [template] RESULT (TYPE NAME = DEFAULT, ...)`.

use std::ops::RangeInclusive;

pub struct Signature<'a> {
    pub parameters: Vec<Parameter<'a>>,
}

pub struct Parameter<'a> {
    pub r#type: &'a str,
    pub default: Option<&'a str>,
}

impl<'a> Signature<'a> {
    pub fn parse(text: &'a str) -> Signature<'a> {
        let (_, list) = text.split_once(" (").unwrap_or((text, ")"));
        let mut depth = 0;
        let at_comma = |c: char| {
            depth += i32::from("(<".contains(c)) - i32::from(")>".contains(c));
            c == ',' && depth == 0
        };
        let parameters = list[..list.len() - 1].split(at_comma).map(str::trim).filter(|part| !part.is_empty());
        Signature { parameters: parameters.map(Parameter::parse).collect() }
    }

    pub fn arities(&self) -> RangeInclusive<usize> {
        self.parameters.iter().filter(|parameter| parameter.default.is_none()).count()..=self.parameters.len()
    }
}

impl<'a> Parameter<'a> {
    fn parse(text: &'a str) -> Parameter<'a> {
        let (declaration, default) = text.split_once(" = ").map_or((text, None), |(left, right)| (left, Some(right)));
        let r#type = declaration.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').trim_end();
        Parameter { r#type, default }
    }
}
