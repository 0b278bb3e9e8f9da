//! The built-in scenes as a course: in chapters, and in the order in which to take them.

/// Some scenes that belong together.
#[derive(Clone, Copy, Debug)]
pub struct Chapter {
    /// Its heading.
    pub title: &'static str,
    /// What it teaches.
    pub summary: &'static str,
    /// The name of each scene, and where its example comes from if that is a book or a library.
    pub scenes: &'static [(&'static str, &'static str)],
}

/// The book whose examples the chapters name.
pub const BOOK: &str = "Sutton and Barto's Reinforcement Learning, second edition";

/// The chapters, in order.
pub const CHAPTERS: &[Chapter] = &[
    Chapter {
        title: "What is a state?",
        summary: "The same algorithm fails or succeeds, depending only on what the agent observes.",
        scenes: &[("pong", ""), ("key-door", ""), ("checkpoints", "")],
    },
    Chapter {
        title: "The Bellman equations",
        summary: "The value of a state follows from the values of those after it.",
        scenes: &[("robot", "Example 3.3"), ("teleports", "Example 3.5"), ("exits", "Russell and Norvig")],
    },
    Chapter {
        title: "Planning with a model",
        summary: "Value iteration, policy iteration and tree search, where the rules are known.",
        scenes: &[("gambler", "Example 4.3"), ("car-rental", "Example 4.2"), ("stones", "")],
    },
    Chapter {
        title: "Learning from experience",
        summary: "Exploring, and estimating values from what happens, one step or one episode at a time.",
        scenes: &[
            ("bandit", "Chapter 2"),
            ("gridworld", ""),
            ("random-walk", "Examples 6.2, 7.1"),
            ("blackjack", "Example 5.1"),
        ],
    },
    Chapter {
        title: "Choosing an algorithm",
        summary: "Sarsa, Q-learning, Double Q and Dyna, each where it differs from the others.",
        scenes: &[
            ("windy", "Example 6.5"),
            ("cliff", "Example 6.6"),
            ("max-bias", "Example 6.7"),
            ("dyna-maze", "Examples 8.1, 8.4"),
        ],
    },
    Chapter {
        title: "Chance, size and logs",
        summary: "Slippery worlds, hundreds of states, and learning from games that others played.",
        scenes: &[
            ("frozen-lake", "Gymnasium"),
            ("frozen-lake-8x8", "Gymnasium"),
            ("taxi", "Gymnasium"),
            ("tic-tac-toe", ""),
        ],
    },
    Chapter {
        title: "Continuous states",
        summary: "Real numbers must be rounded to fit a table, and the way of rounding has a price.",
        scenes: &[("mountain-car", "Gymnasium"), ("tiles", "Example 10.1"), ("cart-pole", "Gymnasium")],
    },
    Chapter {
        title: "When the state is hidden",
        summary: "What must be remembered, what can only be believed, and how chance helps.",
        scenes: &[("t-maze", ""), ("tiger", "Kaelbling et al."), ("short-corridor", "Example 13.1")],
    },
];

/// Each scene's name, in the order of the course.
pub fn order() -> impl Iterator<Item = &'static str> {
    CHAPTERS.iter().flat_map(|chapter| chapter.scenes).map(|scene| scene.0)
}
