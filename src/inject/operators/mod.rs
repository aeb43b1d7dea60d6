//! The bug operators: one file each, written once against the shared vocabulary.
//!
//! A file's opening comment and its examples are its entry in `docs/operators.md`.

mod bug;
mod clause;
mod doubt;
#[cfg(test)]
pub mod harness;

// Declared outside the macro below, so that rustfmt finds them.
mod and_or;
mod assume_present;
mod boundary;
mod call_order;
mod chain_branches;
mod compare_identity;
mod compare_with_itself;
mod constant_answer;
mod copied_label;
mod copy_twin;
mod count_down;
mod default_on_error;
mod discard_result;
mod drop_argument;
mod drop_await;
mod drop_callback;
mod drop_cancellation;
mod drop_clause;
mod drop_copy;
mod drop_defer;
mod drop_escaping;
mod drop_exit;
mod drop_guard_early;
mod drop_interpolation;
mod drop_lock;
mod drop_normaliser;
mod drop_null_check;
mod drop_release;
mod drop_rethrow;
mod drop_snapshot;
mod drop_split_limit;
mod drop_synchronized;
mod drop_validation;
mod drop_weak_self;
mod flip_bound;
mod flip_equality;
mod flip_flag;
mod flip_named_boolean;
mod flip_sign;
mod half_copied;
mod half_update;
mod hide_error;
mod ignore_error;
mod invert_argument;
mod invert_attribute;
mod invert_case;
mod invert_change_test;
mod invert_filter;
mod invert_guard;
mod invert_limit;
mod invert_match;
mod invert_precondition;
mod invert_predicate;
mod invert_requirement;
mod invert_switch;
mod keep_entry;
mod leak_on_exit;
mod literal_drift;
mod loosen_match;
mod lose_accumulation;
mod lose_await_in_try;
mod lose_finally;
mod lose_using;
mod lose_with;
mod missing_return;
mod missing_throw;
mod misspell_header;
mod move_out_of_lock;
mod narrow_catch;
mod negate_condition;
mod null_to_falsy;
mod off_by_one;
mod overwrite_default;
mod record_before_check;
mod remove_guard;
mod rename_field;
mod reorder;
mod require_optional;
mod reset_collection;
mod route_drift;
mod sibling_api;
mod silence_try;
mod split_atomic;
mod stop_early;
mod success_status;
mod swallow_error;
mod swap_arguments;
mod swap_placeholders;
mod swap_precedence;
mod swap_unpacked;
mod twin_drift;
mod unpaired_name;
mod value_drift;
mod wrong_case;
mod wrong_constant;
mod wrong_default;
mod wrong_delegate;
mod wrong_fallback;
mod wrong_field;
mod wrong_hook;
mod wrong_member;
mod wrong_option;
mod wrong_sizeof;
mod wrong_state;
mod wrong_unit;
mod wrong_variable;
mod wrong_verb;

use super::Classes;
use crate::analysis::{Context, Project};
use crate::dataset::Proposal;
use crate::dataset::{Category, Family, Impact, Origin, Severity};
use crate::edit::{Edit, LineSet, Splice};
use crate::syntax::{Node, Role, SourceFile};
use bug::Bug;

/// What every operator's file uses.
mod prelude {
    pub(super) use super::Operator;
    pub(super) use super::bug::{Bug, code, flipped, owner, quote};
    pub(super) use crate::analysis::{Context, Kind, Test, Variable, rewrite, words};
    pub(super) use crate::dataset::{Category, Family, Impact, Severity};
    pub(super) use crate::edit::{LineSpan, Splice};
    pub(super) use crate::syntax::{Node, Part, Role};
}

pub struct Operator {
    pub name: &'static str,
    pub family: Family,
    class: (Category, Impact, Severity),
    /// Higher for kinds that are common in real fixes, rare as sites, or easy to overlook.
    weight: f64,
    /// The nodes to offer to `propose`.
    on: &'static [Role],
    propose: for<'a> fn(Context<'a>, Node<'a>) -> Option<Bug>,
}

macro_rules! operators {
    ($($module:ident),+ $(,)?) => {
        pub static ALL: &[&Operator] = &[$(&$module::OPERATOR),+];

        /// Each operator's source and examples, in the order of [`ALL`].
        #[cfg(test)]
        static FILES: &[(&str, &[(&str, &str)])] = &[$((include_str!(concat!(stringify!($module), ".rs")), $module::EXAMPLES)),+];
    };
}

operators! {
    and_or,
    assume_present,
    boundary,
    call_order,
    chain_branches,
    compare_identity,
    compare_with_itself,
    constant_answer,
    copied_label,
    copy_twin,
    count_down,
    default_on_error,
    discard_result,
    drop_argument,
    drop_await,
    drop_callback,
    drop_cancellation,
    drop_clause,
    drop_copy,
    drop_defer,
    drop_escaping,
    drop_exit,
    drop_guard_early,
    drop_interpolation,
    drop_lock,
    drop_normaliser,
    drop_null_check,
    drop_release,
    drop_rethrow,
    drop_snapshot,
    drop_split_limit,
    drop_synchronized,
    drop_validation,
    drop_weak_self,
    flip_bound,
    flip_equality,
    flip_flag,
    flip_named_boolean,
    flip_sign,
    half_copied,
    half_update,
    hide_error,
    ignore_error,
    invert_argument,
    invert_attribute,
    invert_case,
    invert_change_test,
    invert_filter,
    invert_guard,
    invert_limit,
    invert_match,
    invert_precondition,
    invert_predicate,
    invert_requirement,
    invert_switch,
    keep_entry,
    leak_on_exit,
    literal_drift,
    loosen_match,
    lose_accumulation,
    lose_await_in_try,
    lose_finally,
    lose_using,
    lose_with,
    missing_return,
    missing_throw,
    misspell_header,
    move_out_of_lock,
    narrow_catch,
    negate_condition,
    null_to_falsy,
    off_by_one,
    overwrite_default,
    record_before_check,
    remove_guard,
    rename_field,
    reorder,
    require_optional,
    reset_collection,
    route_drift,
    sibling_api,
    silence_try,
    split_atomic,
    stop_early,
    success_status,
    swallow_error,
    swap_arguments,
    swap_placeholders,
    swap_precedence,
    swap_unpacked,
    twin_drift,
    unpaired_name,
    value_drift,
    wrong_case,
    wrong_constant,
    wrong_default,
    wrong_delegate,
    wrong_fallback,
    wrong_field,
    wrong_hook,
    wrong_member,
    wrong_option,
    wrong_sizeof,
    wrong_state,
    wrong_unit,
    wrong_variable,
    wrong_verb,
}

/// Every bug that the chosen operators could plant in these lines.
pub fn propose(
    file: &SourceFile,
    lines: &LineSet,
    project: &Project<'_>,
    is_chosen: impl Fn(&Operator) -> bool,
) -> Vec<Proposal> {
    let cx = Context::new(file, project);
    let chosen: Vec<&Operator> = ALL
        .iter()
        .copied()
        .filter(|operator| cx.tables.allows(operator.name) && is_chosen(operator))
        .collect();
    let roles: Vec<Role> = chosen.iter().flat_map(|operator| operator.on).copied().collect();
    let mut proposals: Vec<Proposal> = Vec::new();
    for node in file.root().having(&roles).filter(|node| lines.overlaps(node.lines())) {
        let mut is_off_limits = None;
        for operator in chosen.iter().filter(|operator| node.is_any(operator.on)) {
            let bug = (operator.propose)(cx, node).filter(|bug| !is_incidental(cx, bug));
            // Two operators may find two reasons for one edit.
            if let Some(bug) = bug
                && proposals.iter().rev().take(8).all(|it| it.edit.splices() != bug.splices)
                && !*is_off_limits.get_or_insert_with(|| cx.is_off_limits(node))
                && cx.still_builds(node, &bug.splices)
            {
                proposals.push(operator.proposal(file, bug));
            }
        }
    }
    proposals
}

/// Whether the edited lines are about logs, metrics or looks.
fn is_incidental(cx: Context<'_>, bug: &Bug) -> bool {
    let text = cx.file.text();
    let lines = |splice: &Splice| &text.as_str()[text.bytes_of(text.lines_of(&splice.range()))];
    bug.splices.iter().take(2).any(|splice| cx.tables.incidental_words.occur_in(lines(splice)))
}

impl Operator {
    fn proposal(&self, file: &SourceFile, mut bug: Bug) -> Proposal {
        let (category, impact, severity) = self.class;
        let is_last_resort = doubt::attaches_to(self, &bug, file);
        for splice in &mut bug.splices {
            splice.text = splice.text.replace("\r\n", "\n").replace('\n', file.text().newline());
        }
        let classes = Classes {
            family: self.family,
            category: Some(category),
            impact: Some(impact),
            severity: Some(severity),
        };
        Proposal {
            label: classes.label(
                Origin::Operator,
                Some(self.name),
                capitalised(bug.title),
                capitalised(bug.description),
            ),
            edit: Edit::rewrite(file.path(), bug.splices),
            focus: bug.focus,
            also_at: bug.also_at,
            evidence: bug.evidence,
            weight: self.weight,
            is_last_resort,
            may_orphan: false,
        }
    }
}

fn capitalised(mut text: String) -> String {
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}
