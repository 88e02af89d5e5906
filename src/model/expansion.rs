//! This module expands the file's own macros in the text of an `asm` statement.

use super::SourceFile;
use crate::syntax::asm::joined;
use crate::syntax::{Asm, Define, Token, TokenRange};

/// These limit how deep macros nest, how many texts a statement may have, and how many tokens are read for them.
const DEEPEST: usize = 8;
const MOST_TEXTS: usize = 64;
const MOST_WORK: usize = 20_000;

/// A piece holds a token's spelling, and a flag that is true if a space comes before it.
type Piece = (String, bool);
type Arguments = Vec<Vec<Piece>>;

struct Expander<'u, 'a> {
    file: &'u SourceFile<'a>,
    /// Each macro with several definitions has its name, the one to take and their count here, in order of use.
    choices: Vec<(String, usize, usize)>,
    work: usize,
}

impl SourceFile<'_> {
    pub(super) fn with_expansions<'t>(&self, mut statement: Asm<'t>) -> Asm<'t> {
        if statement.has_macros() {
            let mut expander = Expander { file: self, choices: Vec::new(), work: 0 };
            statement.expansions = expander.all(statement.template).unwrap_or_default();
            if let Some(first) = statement.expansions.first() {
                statement.text = joined(first);
            }
        }
        statement
    }
}

fn pieces(run: TokenRange) -> Vec<Piece> {
    run.tokens().map(|token| (token.shown().into(), token.previous().span().end < token.span().start)).collect()
}

/// This returns the arguments up to the closing parenthesis, and the number of pieces that they take.
fn split(pieces: &[Piece]) -> Option<(Arguments, usize)> {
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    for (index, piece) in pieces.iter().enumerate() {
        depth += i32::from(piece.0 == "(") - i32::from(piece.0 == ")");
        match (piece.0.as_str(), depth) {
            (_, 0) => return (index > 0).then_some((arguments, index + 1)),
            ("(", 1) => {}
            (",", 1) => arguments.push(Vec::new()),
            _ => arguments.last_mut()?.push(piece.clone()),
        }
    }
    None
}

fn stringified(argument: &[Piece]) -> String {
    let spaced = argument.iter().map(|(text, is_spaced)| format!("{}{text}", if *is_spaced { " " } else { "" }));
    format!("\"{}\"", String::from_iter(spaced).trim_start().replace('\\', "\\\\").replace('"', "\\\""))
}

impl Expander<'_, '_> {
    fn all(&mut self, template: TokenRange) -> Option<Vec<Vec<String>>> {
        let mut texts = Vec::new();
        loop {
            for given in self.in_each_use(template, 0)? {
                let strings = Vec::from_iter(self.expand(&given, 0)?.into_iter().map(|(text, _)| text));
                strings.iter().all(|text| text.starts_with('"')).then_some(())?;
                texts.extend(Some(strings).filter(|strings| !texts.contains(strings)));
            }
            while self.choices.pop_if(|(_, taken, count)| *taken + 1 == *count).is_some() {}
            match self.choices.last_mut() {
                Some((_, taken, _)) if texts.len() <= MOST_TEXTS => *taken += 1,
                _ => return (texts.len() <= MOST_TEXTS).then_some(texts),
            }
        }
    }

    /// This substitutes into a token range the arguments of each use of the macro that holds the range.
    fn in_each_use(&mut self, run: TokenRange, depth: usize) -> Option<Vec<Vec<Piece>>> {
        let source = &self.file.source;
        let Some(define) =
            source.define_at(run.first().at).filter(|_| run.identifiers().any(Token::is_macro_parameter))
        else {
            return Some(vec![pieces(run)]);
        };
        let calls = self.file.occurrences(source.spelling(define.name)).filter(|name| !name.is_macro_name());
        let mut results = Vec::new();
        for call in calls.filter_map(|name| name.call()) {
            (depth < DEEPEST).then_some(())?;
            for given in self.in_each_use(call.open().through(call.close()), depth + 1)? {
                results.push(self.substitute(&define, run, &split(&given)?.0, 0)?);
            }
        }
        Some(results)
    }

    fn substitute(
        &mut self,
        define: &Define,
        body: TokenRange,
        arguments: &Arguments,
        depth: usize,
    ) -> Option<Vec<Piece>> {
        let mut result: Vec<Piece> = Vec::new();
        for (token, own) in body.tokens().zip(pieces(body)).filter(|(token, _)| !token.reads("#") && !token.reads("##"))
        {
            let is_pasted = token.previous().reads("##");
            let mut new = match self.file.source.parameter_index(define, token.at).map(|index| arguments.get(index)) {
                None => vec![own.clone()],
                Some(given) if token.previous().reads("#") => vec![(stringified(given?), true)],
                Some(given) if is_pasted || token.next().reads("##") => given?.clone(),
                Some(given) => self.expand(given?, depth + 1)?,
            };
            self.spend(new.len() + 1)?;
            new.first_mut().into_iter().for_each(|first| first.1 = own.1);
            if is_pasted && !new.is_empty() {
                result.last_mut()?.0 += &new.remove(0).0;
            }
            result.append(&mut new);
        }
        Some(result)
    }

    fn expand(&mut self, mut rest: &[Piece], depth: usize) -> Option<Vec<Piece>> {
        (depth < DEEPEST).then_some(())?;
        let mut result = Vec::new();
        while let [piece, after @ ..] = rest {
            let define = self.definition(&piece.0)?;
            let call = |define: &Define| if define.parameters.is_some() { split(after) } else { Some((Vec::new(), 0)) };
            match define.as_ref().and_then(|define| Some((define, call(define)?))) {
                Some((define, (arguments, length))) => {
                    let body =
                        self.substitute(define, self.file.source.slice(define.body.clone()), &arguments, depth)?;
                    result.append(&mut self.expand(&body, depth + 1)?);
                    rest = &after[length..];
                }
                None => {
                    result.push(piece.clone());
                    rest = after;
                }
            }
        }
        Some(result)
    }

    fn spend(&mut self, work: usize) -> Option<()> {
        self.work += work;
        (self.work < MOST_WORK).then_some(())
    }

    /// The outer None means that too much has been read. The inner None means that the name has no definition.
    fn definition(&mut self, name: &str) -> Option<Option<Define>> {
        let file = self.file;
        let places = Vec::from_iter(file.occurrences(name.as_bytes()));
        self.spend(places.len() / 16 + 1)?;
        let defines =
            places.iter().filter_map(|ident| file.source.define_at(ident.at).filter(|it| it.name == ident.at));
        let mut all = Vec::from_iter(defines);
        if all.len() > 1 && self.choices.iter().all(|(known, ..)| known != name) {
            self.choices.push((name.into(), 0, all.len()));
        }
        let taken = self.choices.iter().find(|(known, ..)| known == name).map_or(0, |choice| choice.1);
        Some((taken < all.len()).then(|| all.swap_remove(taken)))
    }
}
