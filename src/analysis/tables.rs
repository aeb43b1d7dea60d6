//! A language's `tables.toml`: the facts about its syntax and libraries that operators rely on.
//!
//! An empty list or an absent template switches off the operators that need it.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use serde::{Deserialize, Deserializer};

use crate::support::text_file::without_bom;
use crate::syntax::Language;

/// A regular expression. The default one matches nothing.
#[derive(Default)]
pub struct Pattern(Option<Regex>);

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|regex| regex.is_match(without_bom(text)))
    }

    /// Where the first group of a match lies.
    pub fn find(&self, text: &str) -> Option<std::ops::Range<usize>> {
        Some(self.0.as_ref()?.captures(text)?.get(1)?.range())
    }

    /// The first group that took part in a match.
    pub fn group<'t>(&self, text: &'t str) -> Option<&'t str> {
        Some(self.0.as_ref()?.captures(text)?.iter().skip(1).flatten().next()?.as_str())
    }
}

impl<'de> Deserialize<'de> for Pattern {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let regex =
            Regex::new(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)?;
        Ok(Self(Some(regex)))
    }
}

#[derive(Default, Deserialize)]
#[serde(transparent)]
pub struct Names(pub Vec<String>);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|known| known == name)
    }

    /// Whether any word of the text is one of these.
    pub fn occur_in(&self, text: &str) -> bool {
        super::words::has_any(text, &self.0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tables {
    /// Operators that do not suit the language, unless `operators_on` names them.
    pub operators_off: Names,
    pub operators_on: Names,

    // Syntax and semantics
    /// The usual formatter's line width.
    pub line_width: usize,
    /// The formatter keeps a list on several lines for as long as it ends with a comma.
    pub trailing_comma_holds: bool,
    pub not: String,
    pub self_names: Names,
    /// Names that need no declaration or import.
    pub builtins: Names,
    /// A line that declares something for other files to use.
    pub exported: Pattern,
    /// Tests narrow types, so changing one can fail the type checker.
    pub narrows: bool,
    /// Comparing with a literal narrows too.
    pub narrows_by_literal: bool,
    /// A function without annotations is not type-checked.
    pub types_are_opt_in: bool,
    pub narrowing_calls: Pattern,
    /// Tests that the checker answers by itself, to pass over the other branch.
    pub static_tests: Pattern,
    /// Empty collections and strings count as false.
    pub empty_is_false: bool,
    /// Any value can stand as a condition.
    pub has_truthiness: bool,
    /// Passing a value moves it, and nothing is shared by accident.
    pub has_ownership: bool,
    /// The compiler reports a private item, field or assignment that nothing reads.
    pub warns_of_dead_code: bool,
    /// The usual linter refuses `a == a`.
    pub lints_self_comparison: bool,
    /// The usual linter refuses `x == 1 && x == 2`.
    pub lints_impossible_tests: bool,
    /// A failure is a value, `Err(..)`, and `ok()` turns it into an absence.
    pub errors_are_values: bool,
    /// A block's last expression is its value, and no other value may be left unused.
    pub tail_is_value: bool,
    /// There are no constructors: a literal gives the fields their first values.
    pub literals_initialise: bool,
    /// The formatter puts a literal's pairs on one line whenever they fit.
    pub joins_records: bool,
    /// An async call starts without being awaited.
    pub eager_async: bool,
    pub break_leaves_switch: bool,
    /// Dividing by zero gives a value, which later code may well cope with.
    pub divides_by_zero: bool,
    /// A dictionary literal or `x["key"]` is not checked against declared keys.
    pub loose_keys: bool,
    /// A variable lives until its block ends, and the compiler objects to an unused or doubled one.
    pub block_scoped: bool,
    pub unused_imports_fail: bool,
    /// The formatter lines up the values of a literal's pairs.
    pub aligns_pairs: bool,
    /// A function of another file is called without importing its name.
    pub global_functions: bool,
    /// A method names its object's fields and methods without `self`.
    pub implicit_self: bool,
    /// A body of one expression returns it.
    pub implicit_return: bool,
    /// Fields and methods start with a capital, so that alone marks no constant or class.
    pub capitalised_members: bool,
    /// A literal of a class may leave out any field.
    pub optional_fields: bool,

    // Types
    pub text_type: String,
    pub number_type: String,
    pub bool_type: String,
    /// How to write a type that may be absent, with `{}` for the type.
    pub optional_template: String,
    /// Captures the type inside an optional one.
    pub optional_types: Pattern,
    /// Captures the type that awaiting or unwrapping gives.
    pub wrapper_types: Pattern,
    pub any_types: Pattern,
    pub text_types: Pattern,
    pub number_types: Pattern,
    pub list_types: Pattern,
    pub map_types: Pattern,
    pub path_types: Pattern,
    pub constructors: Names,

    // Regions and words to leave alone
    pub logging: Pattern,
    /// Methods whose arguments only describe an error.
    pub error_wrappers: Names,
    pub quiet_functions: Pattern,
    /// A file of this name outside `src` runs during the build, which a bug in it would fail.
    pub build_script: Option<String>,
    pub incidental_words: Names,
    pub tuning_words: Names,
    pub speed_words: Names,
    pub vague_words: Names,
    pub flag_words: Names,
    pub state_words: Names,
    pub caseless_words: Names,

    // Library vocabulary
    pub failures: Pattern,
    pub lengths: Names,
    pub emptiness_tests: Names,
    pub presence_tests: Names,
    pub absence_tests: Names,
    /// Methods that answer each other's question with no. Linters object to negating one.
    opposite_tests: Vec<(String, String)>,
    pub membership_tests: Names,
    pub predicates: Names,
    pub text_calls: Names,
    pub finders: Names,
    pub position_finders: Names,
    pub needs_an_item: Names,
    pub inserters: Names,
    pub removers: Names,
    pub other_mutators: Names,
    pub snapshots: Names,
    pub copying_methods: Names,
    pub copying_functions: Names,
    pub converting_functions: Names,
    pub refiners: Names,
    pub path_joins: Names,
    pub normalisers: Names,
    pub text_queries: Names,
    pub escapers: Pattern,
    pub regex_makers: Pattern,
    pub key_readers: Pattern,
    pub key_writers: Pattern,
    pub fallback_methods: Names,
    pub directed_calls: Pattern,
    pub defaultable_calls: Names,
    pub scoped_resources: Pattern,
    pub locks: Pattern,
    /// The methods that take a lock and give it back: for writing, and then for reading.
    pub lock_calls: Vec<(String, String)>,
    /// Calls that test whether their argument is absent or empty text.
    pub blank_tests: Names,
    /// Functions that return a changed value of their first argument's type.
    pub refining_functions: Pattern,
    /// Library calls that return null when they have no result.
    pub null_givers: Pattern,
    pub allocators: Pattern,
    /// Where set, only these calls count as able to fail.
    pub risky_calls: Option<Pattern>,
    pub infallible: Pattern,
    /// Calls whose result holds on to the closure that they are given.
    pub keeps_closure: Pattern,
    /// The method that compares contents where `==` compares identity.
    pub value_equality: String,
    pub cancellation: Option<Cancellation>,
    pub critical_verbs: Names,
    pub fallible_verbs: Names,
    pub opposites: Vec<(String, String)>,

    // Templates, with `{}` for an expression
    pub discard_error: Option<String>,
    pub default_on_error: Option<String>,
    pub detach_task: Option<Detach>,
    pub atomic_add: Option<Atomic>,

    pub cleaners: Vec<Cleaner>,
    pub siblings: Vec<Sibling>,
    pub options: Vec<NeededOption>,
    pub unchecked: Vec<Unchecked>,
    pub sequences: Vec<Sequence>,
    pub resources: Vec<Resource>,
    pub errors: Vec<ErrorType>,
    /// Catching one of these is often how the common case is told from the other.
    pub routine_errors: Names,
}

/// A call that brings a value into its usual form.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cleaner {
    pub call: Pattern,
    /// What the values that it changes are like. Absent for names that each project fills its own way.
    pub input: Option<String>,
    /// It makes the value safe to put into a larger text.
    #[serde(default)]
    pub escapes: bool,
}

/// Two calls with one signature.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sibling {
    pub from: String,
    pub to: String,
    /// Shows in the arguments that `from` is meant.
    #[serde(default)]
    pub arguments: Pattern,
    /// Words of the receiving name, or of the function that returns it, that show the same.
    #[serde(default)]
    pub names: Names,
    pub effect: String,
}

/// A library call's option, and a sign in the calling function that it cannot do without it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NeededOption {
    pub call: Pattern,
    pub option: String,
    /// Where absent, the option is left out.
    pub instead: Option<String>,
    pub cue: Pattern,
    pub effect: String,
}

/// A call that allows for an absent value, and the spelling that does not.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Unchecked {
    pub call: String,
    /// Follows the receiver, with `{}` for the first argument.
    pub write: String,
    pub effect: String,
}

/// Calls that only work in this order.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sequence {
    pub first: Names,
    pub then: Names,
    pub effect: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resource {
    pub acquire: Pattern,
    #[serde(default)]
    release: Names,
    /// For releases that each project names in its own way.
    #[serde(default)]
    released_by: Pattern,
    pub effect: String,
}

impl Resource {
    pub fn is_released_by(&self, call: &str) -> bool {
        self.release.has(call) || self.released_by.matches(call)
    }
}

/// The type through which a caller cancels work, and a value of it that is never cancelled.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cancellation {
    pub r#type: String,
    pub never: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ErrorType {
    pub name: String,
    /// The callees, lookups and imports that raise it.
    pub raised_by: Pattern,
    pub when: String,
    /// Types that would still catch it.
    #[serde(default)]
    pub parents: Names,
    /// An unrelated type that is easily written in its place.
    pub mistaken_for: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Detach {
    pub module: String,
    pub write: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Atomic {
    pub add: String,
    pub load: String,
    pub store: String,
    pub orderings: Names,
}

impl Tables {
    pub fn of(language: &'static Language) -> &'static Self {
        static ALL: LazyLock<Vec<OnceLock<Tables>>> =
            LazyLock::new(|| Language::all().iter().map(|_| OnceLock::new()).collect());
        let index = Language::all()
            .iter()
            .position(|known| known.name() == language.name())
            .unwrap_or_default();
        ALL[index].get_or_init(|| language.table("tables.toml"))
    }

    pub fn allows(&self, operator: &str) -> bool {
        self.operators_on.has(operator) || !self.operators_off.has(operator)
    }

    pub fn opposite_test(&self, method: &str) -> Option<&str> {
        let mut pairs = self.opposite_tests.iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        pairs.find(|(own, _)| *own == method).map(|(_, other)| other.as_str())
    }

    pub fn mutates(&self, method: &str) -> bool {
        self.inserters.has(method) || self.removers.has(method) || self.other_mutators.has(method)
    }

    /// Whether two names differ in exactly one word, and those words are opposites.
    pub fn are_opposites(&self, a: &str, b: &str) -> bool {
        let (a, b) = (super::words::split(a), super::words::split(b));
        let differing: Vec<_> = a.iter().zip(&b).filter(|(a, b)| a != b).collect();
        let is_pair = |a: &String, b: &String| {
            self.opposites.iter().any(|(x, y)| (x, y) == (a, b) || (y, x) == (a, b))
        };
        a.len() == b.len() && matches!(differing[..], [(a, b)] if is_pair(a, b))
    }
}
