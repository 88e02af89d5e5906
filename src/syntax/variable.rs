//! A declaration has variables, which are also its members, parameters, functions and aliases.

use super::{Node, Token};

pub struct Variable<'a> {
    pub name: Token<'a>,
    /// A constructor has no type.
    pub r#type: Option<Node<'a>>,
    pub is_alias: bool,
    pub is_pointer: bool,
    /// The parser can't tell a function from an object that is made of names, as in `Type name(other)`.
    pub has_parameters: bool,
    /// An array has one of these for each pair of brackets, which may be empty.
    pub lengths: Vec<Option<Node<'a>>>,
    pub value: Option<Node<'a>>,
}

impl Variable<'_> {
    pub fn is_indirect(&self) -> bool {
        self.is_pointer || !self.lengths.is_empty()
    }
}

impl<'a> Token<'a> {
    /// The token is the name that is declared.
    pub fn variable(self) -> Option<Variable<'a>> {
        let mut node = self.node()?;
        let mut found = Variable {
            name: self,
            r#type: None,
            is_alias: false,
            is_pointer: false,
            has_parameters: false,
            lengths: Vec::new(),
            value: None,
        };
        loop {
            let parent = node.parent()?;
            match (parent.data().kind, node.data().field) {
                ("reference_declarator" | "parenthesized_declarator" | "structured_binding_declarator", _) => {}
                ("pointer_declarator", "declarator") => found.is_pointer = true,
                ("function_declarator", "declarator") => found.has_parameters = true,
                ("array_declarator", "declarator") => found.lengths.push(parent.field("size")),
                ("init_declarator", "declarator") => found.value = parent.field("value"),
                (kind, "declarator") | (kind @ "alias_declaration", "name") => {
                    let is_alias = matches!(kind, "type_definition" | "alias_declaration");
                    return Some(Variable { r#type: parent.field("type"), is_alias, ..found });
                }
                _ => return None,
            }
            node = parent;
        }
    }

    /// The token is a specifier of their declaration, or a part of their type.
    pub fn variables(self) -> Vec<Variable<'a>> {
        let declares = |node: &Node| {
            node.data().kind == "alias_declaration"
                || node.field("declarator").is_some() && node.field("type").is_some()
        };
        // The parser doesn't see CUDA's specifiers, so one of them may stand before the declaration's node.
        let statement = self.statement_node();
        let inner = statement.and_then(|it| it.at(self)).and_then(|it| it.outwards().find(declares));
        let declaration =
            inner.or_else(|| statement?.descendants().find(declares).filter(|it| self.at < it.tokens().range().start));
        let names = declaration
            .into_iter()
            .flat_map(Node::children)
            .filter(|it| matches!(it.data().field, "declarator" | "name"));
        let is_specified = |first: &Node| self.at < first.tokens().range().start || first.data().field == "name";
        let mut names = names.peekable();
        if !names.peek().is_some_and(is_specified) {
            return Vec::new();
        }
        names.filter_map(|it| it.declared_name()?.variable()).collect()
    }

    /// The token is their whole type, less any scope and template arguments.
    pub fn typed_variables(self) -> Vec<Variable<'a>> {
        let last = self.template_arguments().map_or(self, |arguments| arguments.following());
        let mut all = self.variables();
        all.retain(|it| it.r#type.is_some_and(|of| of.field("type").unwrap_or(of).tokens().last() == last));
        all
    }
}
