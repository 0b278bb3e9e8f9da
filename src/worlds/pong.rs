//! Pong for one player.
//!
//! - **Actions:** move the paddle left, stay, or move it right. The paddle moves, then the ball.
//! - **Features:** the ball's `x`, `y` (0 is the top), `vx` and `vy`, and the `paddle`'s column.
//! - **Rewards:** +1 for a hit on the bottom row, −1 for a miss, else 0.
//! - **Start:** the paddle in the middle, and the ball anywhere in the top rows, heading any diagonal way.
//! - **End:** a miss.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Agent, HasParts, Part, Parts};
use crate::mdp::{Description, Feature, Finite, Invalid, Outcome, Rule, Words};

/// The court, which is all there is to the rule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Pong {
    /// Columns.
    pub width: i32,
    /// Rows, the paddle's included.
    pub height: i32,
    /// How many of the top rows the ball may be launched from.
    pub launch_rows: i32,
}

/// Pong in a scene file.
pub type Spec = Pong;

/// The ball's cell and heading.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Part)]
pub struct Ball {
    /// Column.
    pub x: i32,
    /// Row, from the top.
    pub y: i32,
    /// −1 or 1.
    pub vx: i32,
    /// −1 (up) or 1.
    pub vy: i32,
}

/// The paddle's column.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[require(Agent)]
pub struct Paddle(pub i32);

impl Default for Pong {
    fn default() -> Self {
        Self { width: 11, height: 9, launch_rows: 4 }
    }
}

/// Moves one coordinate, mirroring it at the walls at 0 and `last`.
fn bounce(position: i32, velocity: i32, last: i32) -> (i32, i32) {
    if (0..=last).contains(&(position + velocity)) {
        (position + velocity, velocity)
    } else {
        (position - velocity, -velocity)
    }
}

impl Rule for Pong {
    type State = (Ball, Paddle);

    fn describe(&self) -> Description {
        let features = vec![
            Feature::new("x", 0..self.width),
            Feature::new("y", 0..self.height),
            Feature::new("vx", ["-1", "+1"]),
            Feature::new("vy", ["-1", "+1"]),
            Feature::new("paddle", 0..self.width),
        ];
        Description {
            tie_order: vec![1, 0, 2],
            resting: vec![1],
            pace: 10.0,
            words: Some(Words { successes: "hits", failures: "misses" }),
            ..Description::new(["left", "stay", "right"], features)
        }
    }

    fn outcomes(&self, (ball, paddle): Self::State, action: usize) -> Vec<Outcome<Self::State>> {
        let paddle = Paddle((paddle.0 + action as i32 - 1).clamp(0, self.width - 1));
        let (x, vx) = bounce(ball.x, ball.vx, self.width - 1);
        let (y, vy) = bounce(ball.y, ball.vy, self.height - 1);
        let ball = Ball { x, y, vx, vy };
        vec![if y < self.height - 1 {
            Outcome::sure((ball, paddle), 0.0)
        } else if x == paddle.0 {
            Outcome { scored: true, ..Outcome::sure((Ball { vy: -1, ..ball }, paddle), 1.0) }
        } else {
            Outcome { ended: true, ..Outcome::sure((ball, paddle), -1.0) }
        }]
    }
}

impl Finite for Pong {
    fn starts(&self) -> Vec<(f64, Self::State)> {
        let cells = (0..self.width).flat_map(|x| (0..self.launch_rows).map(move |y| (x, y)));
        let balls = cells.flat_map(|(x, y)| [(-1, -1), (-1, 1), (1, -1), (1, 1)].map(|(vx, vy)| Ball { x, y, vx, vy }));
        balls.map(|ball| (1.0, (ball, Paddle(self.width / 2)))).collect()
    }

    fn features(&self, (ball, paddle): Self::State) -> Vec<u32> {
        vec![ball.x as u32, ball.y as u32, (ball.vx > 0).into(), (ball.vy > 0).into(), paddle.0 as u32]
    }

    fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_in("width", self.width, 3..=41)?;
        Invalid::unless_in("height", self.height, 3..=41)?;
        Invalid::unless_in("launch_rows", self.launch_rows, 1..=self.height - 1)
    }
}

impl HasParts for Pong {
    fn spawn(&self, stage: &mut ChildSpawner, (ball, paddle): Self::State) {
        stage.spawn(ball);
        stage.spawn(paddle);
    }

    fn read(&self, parts: &Parts) -> Option<Self::State> {
        parts.get().zip(parts.get())
    }

    fn write(&self, parts: &mut Parts, (ball, paddle): Self::State) {
        parts.set(ball);
        parts.set(paddle);
    }
}
