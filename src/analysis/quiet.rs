//! Code in which a change would be no bug worth a label: logs, metrics, messages, types, tests.

use super::{Context, Variable};
use crate::edit::LineSpan;
use crate::syntax::{Node, Part, Role};

impl<'a> Context<'a> {
    /// Whether no bug may be planted at this node.
    pub fn is_off_limits(&self, node: Node<'a>) -> bool {
        // A parameter's default is part of its function's behaviour.
        let node =
            node.as_a(Role::Parameter).and_then(|it| it.enclosing(Role::Function)).unwrap_or(node);
        let unit = node.unit();
        unit.is_broken()
            || self.is_quiet(node)
            || self.tables.quiet_functions.matches(node.function_name())
            || self.tables.incidental_words.occur_in(node.function_name())
            || self
                .tables
                .incidental_words
                .occur_in(node.enclosing(Role::Class).and_then(Node::name).unwrap_or_default())
            || self.tables.incidental_words.occur_in(self.file.path())
            || self.is_build_script()
            || self.is_fast_path(node)
            || node.destination().is_some_and(|target| self.only_feeds_logs(target))
            || node.within(Role::If).is_some_and(|branch| self.only_logs(branch))
    }

    /// Whether a comment says that the statement only saves time.
    fn is_fast_path(&self, node: Node<'a>) -> bool {
        let Some(statement) = node.statement() else { return false };
        let lines = LineSpan::new(
            statement.comment_above().map_or(statement.lines().start, |comment| comment.start),
            statement.lines().end.min(statement.header().end + 1),
        );
        let comments = (lines.start..=lines.end).filter_map(|line| self.file.first_node_on(line));
        let mut comments =
            comments.filter(|it| it.and_ancestors().take(2).any(|it| it.is(Role::Comment)));
        comments.any(|it| self.tables.speed_words.occur_in(self.file.text().line(it.lines().start)))
    }

    fn is_build_script(&self) -> bool {
        let mut parts = self.file.path().rsplit('/');
        parts.next() == self.tables.build_script.as_deref() && parts.all(|folder| folder != "src")
    }

    /// Whether the node is part of a log line, an error's message, a type, an import or a test.
    pub fn is_quiet(&self, node: Node<'a>) -> bool {
        let silent = [
            Role::Inert,
            Role::Opaque,
            Role::Type,
            Role::Decorator,
            Role::Import,
            Role::Comment,
            Role::Parameter,
        ];
        node.and_ancestors().any(|outer| {
            outer.is_any(&silent)
                || self.is_log(outer)
                || outer
                    .passed_to()
                    .is_some_and(|it| self.tables.error_wrappers.has(it.last_name()))
                || outer
                    .tokens()
                    .next()
                    .is_some_and(|first| first.text() == "assert" && first.parent() == Some(outer))
                || (outer != node && self.tables.is_failure(outer))
        })
    }

    pub fn is_log(&self, node: Node<'a>) -> bool {
        node.is_any(&[Role::Call, Role::Macro]) && self.tables.logging.matches(node.callee_text())
    }

    /// Whether every branch of an `if` does nothing but log.
    pub fn only_logs(&self, branch: Node<'a>) -> bool {
        let is_idle = |statement: Node<'a>| {
            let action = statement.effect().core();
            self.is_log(action)
                || action.part(Part::Target).is_some_and(|target| self.only_feeds_logs(target))
                || (action.is(Role::If) && self.only_logs(action))
        };
        let otherwise = branch.body(Part::Else).into_iter().flat_map(|other| {
            other
                .children()
                .find(|block| block.is(Role::Block) && !other.is(Role::If))
                .map_or(vec![other], |block| block.children().collect())
        });
        branch.body(Part::Then).into_iter().chain(otherwise).all(is_idle)
    }

    fn only_feeds_logs(&self, target: Node<'a>) -> bool {
        let just_logs = |branch: Node<'a>| {
            branch.part(Part::Else).is_none()
                && branch.body(Part::Then).iter().all(|it| self.is_log(it.effect()))
        };
        self.tables.incidental_words.occur_in(target.last_name())
            || Variable::of(target).is_some_and(|variable| {
                variable.is_local()
                    && variable.reads().all(|read| {
                        self.is_quiet(read)
                            || read.held_as(Role::Update, Part::Target).is_some()
                            || read.tested_by().is_some_and(just_logs)
                    })
                    && variable.reads().next().is_some()
            })
    }
}
