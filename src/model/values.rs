//! This module finds what a variable or a parameter may hold, as the expressions that give it values.

use super::Model;
use super::name::key;
use crate::syntax::{Declaration, Declared, Form, Node, Token};

/// A name with more uses than this isn't followed, which keeps time linear.
const MOST_USES: usize = 200;

#[derive(Default)]
pub struct Values<'a> {
    /// These expressions are assigned or passed to the variable.
    pub given: Vec<Node<'a>>,
    /// These increments and compound assignments change it.
    pub changes: Vec<Node<'a>>,
    /// Nothing else can give it a value.
    pub is_complete: bool,
    /// It is a kernel's parameter, a shared variable or no local one, and so all threads see one value.
    pub is_common: bool,
}

impl<'a> Model<'a> {
    pub fn values_of(&self, name: Token) -> Values<'a> {
        let Some(declaration) = self.file.resolve(name) else { return Values { is_common: true, ..Values::default() } };
        let declared = self.source.token(declaration.at);
        let (body, lead) = (self.file.body_at(declared), declared.statement_so_far());
        match (&declaration.what, body) {
            (Declared::Macro, _) => {
                let is_alone = self.file.declarations_of(name.spelling()).len() == 1;
                let value = self.file.root_at(declared).and_then(|root| root.children().next());
                Values { is_complete: is_alone && value.is_some(), given: Vec::from_iter(value), ..Values::default() }
            }
            _ if declaration.is_member => self.assigned_anywhere(declared),
            (_, Some(body)) if declaration.local_scope.is_some() && !lead.has_identifier("__shared__") => {
                let (mut values, is_overwritten) = self.assigned_locally(declared, &declaration, name);
                let has_argument = declared.at < body.code.start && !is_overwritten;
                if has_argument && self.space(declared).is_kernel {
                    (values.is_common, values.is_complete) = (true, false);
                } else if has_argument {
                    self.add_arguments(declared, &mut values);
                }
                values
            }
            _ => Values { is_common: true, ..Values::default() },
        }
    }

    /// This lists what a function or a macro of this file gives. The result is None unless just one has that name.
    pub fn results_of(&self, function: Token) -> Option<Vec<Node<'a>>> {
        let is_named = |name: &Token| self.file.body_at(*name).is_some_and(|body| body.name == Some(name.at));
        let [name] = Vec::from_iter(self.file.occurrences(function.spelling()).filter(is_named))[..] else {
            return None;
        };
        let root =
            self.file.root_at(name).filter(|_| self.context.closure.routines(key(name.spelling())).count() == 1)?;
        let returned =
            root.descendants().filter_map(|node| if let Form::Return(value) = node.form() { value } else { None });
        Some(if name.in_directive() { root.children().take(1).collect() } else { returned.collect() })
    }

    /// This finds what the file's functions assign to a member.
    pub fn assigned_anywhere(&self, member: Token) -> Values<'a> {
        let uses = self.file.occurrences(member.spelling()).take(MOST_USES).filter(|it| it.is_assigned());
        let value = |name: Token| match self.file.node_at(name.next())?.form() {
            Form::Assignment { right, .. } => Some(right),
            _ => None,
        };
        Values { given: uses.filter_map(value).collect(), ..Values::default() }
    }

    /// The flag is true if an assignment hides the first value from `used`.
    fn assigned_locally(&self, declared: Token<'a>, declaration: &Declaration, used: Token) -> (Values<'a>, bool) {
        let (file, mut values, mut is_overwritten) = (self.file, Values::default(), false);
        let is_in_scope =
            |other: &Token| declaration.local_scope.as_ref().is_some_and(|tokens| tokens.contains(&other.at));
        let later = Vec::from_iter(file.later_occurrences(declared).take_while(is_in_scope).take(MOST_USES));
        values.is_complete = later.len() < MOST_USES && !declared.written_type().is_reference;
        let is_same =
            |other: &Token| file.resolve(*other).is_some_and(|it| it.at == declaration.at) && file.is_active(other.at);
        let here = file.node_at(used);
        for name in std::iter::once(declared).chain(later.into_iter().filter(is_same)) {
            let Some(node) = file.node_at(name).map(Node::outer) else {
                values.is_complete &= name == declared;
                continue;
            };
            let parent = node.parent().unwrap_or(node);
            let initial = || {
                node.ancestors().take(3).find_map(|it| match it.form() {
                    Form::Initialization { name, value } if name == declared => Some(value),
                    _ => None,
                })
            };
            match parent.form() {
                _ if name == declared => {
                    values.given.extend(initial());
                    // A lambda's parameter and the variable of a range get values that no expression shows.
                    let is_local = node.ancestors().take(3).any(|it| matches!(it.form(), Form::Declaration));
                    values.is_complete &= is_local;
                }
                Form::Assignment { operator: "=", left, right } if left == node => {
                    if here.is_some_and(|here| always_precedes(parent, here)) {
                        (values, is_overwritten) =
                            (Values { is_complete: values.is_complete, ..Values::default() }, true);
                    }
                    values.given.push(right);
                }
                Form::Assignment { left, .. } if left == node => values.changes.push(parent),
                Form::Unary { operator: "++" | "--", .. } => values.changes.push(parent),
                Form::Unary { operator: "&", .. } => values.is_complete = false,
                Form::Initialization { name, .. } => values.is_complete &= !name.written_type().is_reference,
                Form::List => values.is_complete &= self.is_passed_by_value(node, parent),
                _ => values.is_complete &= matches!(node.inner().form(), Form::Name(_)),
            }
        }
        (values, is_overwritten)
    }

    fn is_passed_by_value(&self, argument: Node, list: Node) -> bool {
        let Some(Form::Call { name: Some(callee), arguments, .. }) = list.parent().map(Node::form) else { return true };
        let position = arguments.iter().position(|other| *other == argument);
        let takes_value = |declaration: &Declaration| {
            let parameters =
                self.source.token(declaration.at).arguments().filter(|_| declaration.what != Declared::Macro);
            let parameter = parameters.zip(position).and_then(|(all, position)| all.get(position).copied());
            parameter.is_some_and(|it| it.has_identifier("const") || !it.outer().any(|token| token.is_any(b"&")))
        };
        let declarations = self.file.declarations_of(callee.spelling());
        let is_elsewhere = || self.context.closure.declarations(key(callee.spelling())).next().is_some();
        if declarations.is_empty() {
            !is_elsewhere() && !callee.reads("swap")
        } else {
            declarations.iter().all(takes_value)
        }
    }

    fn add_arguments(&self, parameter: Token, values: &mut Values<'a>) {
        let (file, context) = (self.file, self.context);
        let Some((list, routine)) = parameter.parameter_list().zip(file.body_at(parameter).and_then(|body| body.name))
        else {
            return values.is_complete = false;
        };
        let position = list.inside.split().iter().position(|part| part.range().contains(&parameter.at));
        let is_private = !context.role.is_included && !context.surroundings.is_separable;
        let uses = Vec::from_iter(file.occurrences(list.name.spelling()).filter(|it| it.at != routine).take(MOST_USES));
        values.is_complete &= is_private && list.name.at == routine && (1..MOST_USES).contains(&uses.len());
        for name in uses.into_iter().filter(|name| file.is_active(name.at)) {
            let call = file.node_at(name).and_then(|node| {
                node.outwards().take(4).find_map(|it| match it.form() {
                    Form::Call { name: Some(callee), arguments, .. } if callee == name => Some(arguments),
                    _ => None,
                })
            });
            match call.zip(position).and_then(|(arguments, position)| arguments.get(position).copied()) {
                Some(argument) => values.given.push(argument),
                None => values.is_complete &= name.is_called() && file.body_at(name).is_none(),
            }
        }
    }
}

/// The result is true if the expression is a statement that runs before the node, on every path to it.
fn always_precedes(expression: Node, node: Node) -> bool {
    let statement = expression.parent().filter(|_| expression.is_discarded());
    statement.is_some_and(|statement| {
        statement.parent().is_some_and(|block| matches!(block.form(), Form::Block) && block.contains(node))
            && statement.tokens().range().end <= node.tokens().range().start
    })
}
