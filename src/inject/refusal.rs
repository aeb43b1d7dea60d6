//! Why the gate turns a proposal away.

#[derive(Clone, Debug, PartialEq, strum::Display)]
pub enum Refusal {
    #[strum(to_string = "it is not in a runtime source file to which the PR adds lines")]
    NotSource,
    #[strum(to_string = "it is outside the folders of --path")]
    OutsideFolders,
    #[strum(to_string = "it does not apply to the file as the PR merged it")]
    DoesNotFit,
    #[strum(to_string = "it changes nothing but white space or comments")]
    NoChange,
    #[strum(to_string = "it changes lines that the PR did not add")]
    OutsideChange,
    #[strum(to_string = "it is in test code")]
    InTest,
    #[strum(to_string = "the file no longer parses")]
    Syntax,
    #[strum(to_string = "it adds a comment")]
    AddsComment,
    #[strum(to_string = "it changes the file's line ends")]
    LineEnds,
    #[strum(to_string = "a formatter would lay it out differently")]
    Layout,
    #[strum(to_string = "it leaves `{0}` unused")]
    Orphans(String),
    #[strum(to_string = "it leaves `{0}` undefined")]
    Undefined(String),
    #[strum(to_string = "the reviewed diff would not show it")]
    Hidden,
    #[strum(to_string = "it spans more than 15 lines, and names no shorter place as its fault")]
    TooLong,
    #[strum(to_string = "none of its evidence is left in the code")]
    NoEvidence,
    #[strum(to_string = "its fix would fit in more than one place")]
    Ambiguous,
    #[strum(to_string = "it breaks the rule {0}")]
    BreaksRule(String),
    #[strum(to_string = "the checker of the rule {0} does not see it")]
    Unseen(String),
    #[strum(to_string = "it is too close to another issue")]
    TooClose,
    #[strum(to_string = "the file already breaks that rule, so it is exempt from it")]
    Exempt,
    #[strum(to_string = "the compiler or its lints would reject it")]
    DoesNotBuild,
    #[strum(to_string = "it changes {0}, which is no text file that the PR changed")]
    NotInPr(String),
    #[strum(to_string = "it has two edits of {0}")]
    EditedTwice(String),
    #[strum(to_string = "it only leaves a change out, and does not say where the fault is")]
    NoFault,
    #[strum(to_string = "it names {0}, and there are no such lines")]
    NoSuchLines(String),
}

pub(super) fn require(holds: bool, refusal: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal) }
}
