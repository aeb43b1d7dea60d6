//! What a review took: time, and the money and tokens that its tool reports.

use std::ops::Add;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::formats;

/// A figure is `None` where the tool does not give it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// The fingerprint of the case as it was given.
    pub input: String,
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// With those read from a cache or written to one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_tokens: Option<u64>,
    /// With those spent on reasoning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output_tokens: Option<u64>,
}

/// Where tools put each figure, as JSON pointers into one event. The parts of a figure add up.
struct Fields {
    cost: &'static [&'static str],
    input: &'static [&'static str],
    output: &'static [&'static str],
}

/// Claude Code, Codex, PR-Agent, and whatever copies a provider's reply.
const TOTALS: Fields = Fields {
    cost: &["/total_cost_usd", "/cost_usd"],
    input: &[
        "/usage/input_tokens",
        "/usage/cache_creation_input_tokens",
        "/usage/cache_read_input_tokens",
        "/usage/prompt_tokens",
    ],
    output: &["/usage/output_tokens", "/usage/completion_tokens"],
};

const OPENCODE_STEP: Fields = Fields {
    cost: &["/part/cost"],
    input: &["/part/tokens/input", "/part/tokens/cache/read", "/part/tokens/cache/write"],
    output: &["/part/tokens/output", "/part/tokens/reasoning"],
};

const GEMINI_MODEL: Fields = Fields {
    cost: &[],
    input: &["/tokens/prompt"],
    output: &["/tokens/candidates", "/tokens/thoughts"],
};

impl Usage {
    /// The figures in the first of a reviewer's outputs that has any.
    pub(super) fn reported_in<'a>(outputs: impl IntoIterator<Item = &'a str>) -> Self {
        let mut each = outputs.into_iter().map(Self::in_text);
        each.find(|usage| *usage != Self::default()).unwrap_or_default()
    }

    fn in_text(text: &str) -> Self {
        let values = formats::values(text).into_iter();
        let events: Vec<Value> =
            values.flat_map(|it| if let Value::Array(all) = it { all } else { vec![it] }).collect();
        // A result sums up the events before it.
        let result = events.iter().rposition(|event| event["type"] == "result");
        let mut usage = Self::default();
        for event in &events[result.unwrap_or(0)..] {
            usage.count(
                event,
                if event["type"] == "step_finish" { &OPENCODE_STEP } else { &TOTALS },
            );
            for (_, model) in event["stats"]["models"].as_object().into_iter().flatten() {
                usage.count(model, &GEMINI_MODEL);
            }
        }
        usage
    }

    fn count(&mut self, event: &Value, fields: &Fields) {
        let parts = |pointers: &'static [&str]| pointers.iter().filter_map(|it| event.pointer(it));
        let tokens = |so_far: Option<u64>, pointers| {
            parts(pointers).filter_map(Value::as_u64).chain(so_far).reduce(u64::saturating_add)
        };
        let cost = parts(fields.cost).find_map(Value::as_f64).filter(|cost| *cost >= 0.0);
        self.cost_usd = cost.into_iter().chain(self.cost_usd).reduce(f64::add);
        self.input_tokens = tokens(self.input_tokens, fields.input);
        self.output_tokens = tokens(self.output_tokens, fields.output);
    }
}
