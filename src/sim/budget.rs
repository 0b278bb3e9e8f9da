//! One time budget for each frame, shared by its ticks. Without it, slow ticks would be run again and again to catch up.

use std::time::Duration;

use bevy::{platform::time::Instant, prelude::*};

use super::Playback;

/// Leaves a few milliseconds of a 60 Hz frame for drawing.
const LEAST: Duration = Duration::from_millis(12);
/// At full speed nothing on stage glides, so 30 frames a second will do.
const LEAST_AT_FULL_SPEED: Duration = Duration::from_millis(28);
/// Where drawing is slow anyway, training takes a fair share of the frame, but never enough to make input lag.
const MOST: Duration = Duration::from_millis(40);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Budget { began: Instant::now(), left: LEAST, spent: Duration::ZERO }).add_systems(First, renew);
}

#[derive(Resource)]
pub(super) struct Budget {
    began: Instant,
    left: Duration,
    spent: Duration,
}

impl Budget {
    /// Gives `work` the moment at which this frame's time is up, and subtracts the time that it takes.
    pub fn spend<T>(&mut self, work: impl FnOnce(Instant) -> T) -> T {
        let start = Instant::now();
        let result = work(start + self.left);
        self.left = self.left.saturating_sub(start.elapsed());
        self.spent += start.elapsed();
        result
    }
}

fn renew(mut budget: ResMut<Budget>, playback: Res<Playback>) {
    let least = if playback.is_at_full_speed() { LEAST_AT_FULL_SPEED } else { LEAST };
    let drawing = budget.began.elapsed().saturating_sub(budget.spent);
    *budget = Budget { began: Instant::now(), left: (drawing * 3 / 2).clamp(least, MOST), spent: Duration::ZERO };
}
