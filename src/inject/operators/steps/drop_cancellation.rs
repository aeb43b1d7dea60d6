//! Passes a token or context that is never cancelled, instead of the caller's.
//!
//! Fires where the function takes the caller's as a parameter and hands it to another call too, outside
//! clean-up code. That other call is the evidence.

use crate::inject::operators::prelude::*;

pub const OPERATOR: Operator = Operator {
    name: "drop-cancellation",
    family: Family::Contract,
    class: (Category::Concurrency, Impact::Reliability, Severity::Low),
    mechanisms: &[Mechanism::LeftWaiting, Mechanism::NotPassed],
    weight: 3.0,
    tier: Tier::Subtle,
    on: &[Role::Name],
    propose,
};

fn propose<'a>(cx: Context<'a>, token: Node<'a>) -> Option<Bug> {
    let cancellation = cx.tables.cancellation.as_ref()?;
    let call = token.passed_to().filter(|call| {
        token
            .within(Role::Finally)
            .or(token.within(Role::Catch))
            .or(call.within(Role::Defer))
            .is_none()
    })?;
    let variable = Variable::of(token)
        .filter(|variable| token.enclosing(Role::Function) == Some(variable.scope))?;
    variable
        .declaration()?
        .as_a(Role::Parameter)?
        .part(Part::Type)
        .filter(|written| written.text() == cancellation.r#type)?;
    // The project's own function may do nothing with it, and a library's only waits on slow work.
    let is_slow = words::has_any(
        call.last_name(),
        &[
            "send",
            "read",
            "copy",
            "download",
            "delay",
            "wait",
            "request",
            "query",
            "dial",
            "fetch",
            "command",
            "deserialize",
        ],
    );
    // A reply's body is usually in memory by the time that it is converted.
    let is_slow = is_slow && !words::has_any(call.last_name(), &["as", "from"]);
    let twin = variable
        .reads()
        .filter(|&read| read != token)
        .find_map(Node::passed_to)
        .filter(|_| is_slow)?;
    let title = format!("`{}` cannot be cancelled in {}", call.last_name(), owner(token));
    let description = format!(
        "When the caller cancels or times out, `{}` in {} runs on regardless, and the caller waits for it: it gets `{}` instead of {}, which `{}` does get.",
        call.last_name(),
        owner(token),
        cancellation.never,
        code(token),
        twin.last_name()
    );
    Some(
        Bug::new(rewrite::replace(token, &cancellation.never), title, description)
            .because(twin, "the caller's is passed on here"),
    )
}

#[cfg(test)]
pub const EXAMPLES: &[(&str, &str)] = &[
    (
        "cs",
        r"class Feed {
    async Task Load(Uri address, CancellationToken token) {
        var reply = await client.SendAsync(address, «token→CancellationToken.None»);
        await Store(reply, token);
    }
}",
    ),
    (
        "go",
        r"func load(ctx context.Context, db *sql.DB) {
	ping(ctx, db)
	db.QueryContext(«ctx→context.Background()», all)
}",
    ),
    (
        "cs",
        r"class Feed {
    async Task Load(Uri address, CancellationToken token) {
        await client.SendAsync(address, token);
    }
}",
    ),
];
