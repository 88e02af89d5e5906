//! This module reads the commands of a CMake file, in order.

use crate::builds::common::Grammar;
use crate::builds::common::words::Word;
use std::ops::Range;

pub struct Command<'a> {
    /// The name is in lower case.
    pub name: String,
    pub span: Range<usize>,
    /// The arguments keep their quotes.
    pub arguments: Vec<Word<'a>>,
    /// The command is in no conditional, loop or function.
    pub is_top_level: bool,
    pub is_in_function: bool,
}

impl Command<'_> {
    pub fn argument(&self, index: usize) -> &str {
        self.arguments.get(index).map_or("", |word| word.text.trim_matches('"'))
    }

    pub fn has(&self, argument: &str) -> bool {
        (0..self.arguments.len()).any(|index| self.argument(index) == argument)
    }
}

/// The ranges are those of the comments.
pub fn parse(text: &[u8]) -> (Vec<Command<'_>>, Vec<Range<usize>>) {
    let Some(tree) = Grammar::CMake.parse(text) else { return Default::default() };
    let mut comments = Vec::new();
    let (mut commands, mut pending) = (Vec::<Command>::new(), vec![(tree.root_node(), 0, false)]);
    while let Some((node, depth, is_in_function)) = pending.pop() {
        comments.extend(node.kind().ends_with("comment").then(|| node.byte_range()));
        if node.kind() == "argument" {
            commands
                .last_mut()
                .into_iter()
                .for_each(|command| command.arguments.push(Word::new(text, node.byte_range())));
            continue;
        }
        if let Some(name) = node.child(0).filter(|_| node.kind().ends_with("_command")) {
            let name = Word::new(text, name.byte_range()).text.to_lowercase();
            commands.push(Command {
                name,
                span: node.byte_range(),
                arguments: Vec::new(),
                is_top_level: depth == 1,
                is_in_function,
            });
        }
        let first = pending.len();
        pending.extend(
            node.named_children(&mut node.walk())
                .map(|child| (child, depth + 1, is_in_function || node.kind() == "function_def")),
        );
        pending[first..].reverse();
    }
    (commands, comments)
}
