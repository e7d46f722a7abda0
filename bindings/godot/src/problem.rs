//! Misuse, and its report as a Godot error.

use std::fmt::Display;

use godot::prelude::*;

/// What is wrong, as the end of a sentence about a node.
#[derive(Clone, PartialEq)]
pub struct Problem(pub String);

pub type Outcome<T = ()> = Result<T, Problem>;

impl<E: Display> From<E> for Problem {
    fn from(cause: E) -> Self {
        Self(cause.to_string())
    }
}

impl Problem {
    pub fn report(&self, node: &Node) {
        let name = match node.is_inside_tree() {
            true => node.get_path().to_string(),
            false => node.get_name().to_string(),
        };
        godot_error!("{} \"{name}\": {}.", node.get_class(), self.0);
    }
}

/// The result of a call from a script. A problem is reported, and gives the default.
pub fn reported<T: Default>(node: &Node, outcome: Outcome<T>) -> T {
    outcome.inspect_err(|problem| problem.report(node)).unwrap_or_default()
}

/// Reports a problem that lasts for many frames only in the first.
#[derive(Default)]
pub struct Complaint(Option<Problem>);

impl Complaint {
    pub fn update(&mut self, node: &Node, problem: Option<&Problem>) {
        if problem != self.0.as_ref() {
            problem.inspect(|new| new.report(node));
            self.0 = problem.cloned();
        }
    }
}

/// Configuration warnings for the editor.
pub fn warnings(problems: impl IntoIterator<Item = Problem>) -> PackedStringArray {
    let sentence = |Problem(text)| format!("{}{}.", text[..1].to_uppercase(), &text[1..]);
    problems.into_iter().map(|problem| GString::from(&sentence(problem))).collect()
}
