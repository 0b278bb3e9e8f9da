//! Which moments of a rollout or of training become the frames of a GIF.

use std::time::Duration;

use gif::EncodingError;

use super::copy::{SIZE, SceneCopy};
use crate::{
    render::{Display, GifFile},
    sim::{Document, Lab, Playback, Request, Rollout, Stages},
    task::{Meter, Task},
    ui::context::PanelContext,
};

/// A GIF counts time in hundredths of a second. A frame of a rollout lasts so many.
const FRAME: u16 = 4;
/// Rollouts go on for at least so many frames, and then to the end of their episode.
const LEAST_FRAMES: u32 = 150;
/// A longer episode is cut short here.
const MOST_FRAMES: u32 = 375;

const TRAINING_FRAMES: u32 = 80;
/// How long they take together, in hundredths of a second.
const TRAINING_TIME: usize = 800;
/// How long the trained agents stay before the GIF begins again.
const RESULT_TIME: u16 = 100;

/// The work that a frame counts as, which is enough to pause the task after each.
const FRAME_WORK: usize = 2_000_000;

/// What a GIF shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// The agents as they are now, following their policies.
    Rollouts,
    /// The agents learning, from the first episode to the end of the budget.
    Training,
}

/// The work of recording `subject` in the current scene. It gives the file.
pub fn task(cx: &PanelContext, subject: Subject) -> Task<Result<Vec<u8>, EncodingError>> {
    let (lab, display) = (cx.lab(), cx.resource::<Display>());
    let (trained, substitutes) = match subject {
        Subject::Rollouts => {
            (lab.agents().map(|it| (it.run.clone(), it.table.clone())).collect(), display.substitutes.clone())
        }
        Subject::Training => (Vec::new(), Vec::new()),
    };
    // The file is for other people, so it has full motion whatever is set here.
    let display = Display { substitutes, shaded: display.shaded.clone(), reduced_motion: false, ..*display };
    let document = Document::trained(&lab.slot, lab.experiment.clone(), trained);
    let mut copy = SceneCopy::new(cx, document, display, Duration::from_millis(10 * u64::from(FRAME)));
    copy.request(Request::Pace(cx.playback().pace));

    Task::new(|meter| async move {
        let mut file = GifFile::new(SIZE)?;
        copy.step();
        // Some widgets learn their size in their first pass.
        copy.picture(subject == Subject::Training);
        match subject {
            Subject::Rollouts => rollouts(&mut copy, &mut file, &meter).await?,
            Subject::Training => training(&mut copy, &mut file, &meter).await?,
        }
        file.finish()
    })
}

async fn rollouts(copy: &mut SceneCopy, file: &mut GifFile, meter: &Meter) -> Result<(), EncodingError> {
    copy.request(Request::Run);
    for frame in 0..MOST_FRAMES {
        let had_ended = have_ended(copy);
        copy.step();
        // Stopping just before a new episode makes the loop look like one more.
        if frame >= LEAST_FRAMES && had_ended && !have_ended(copy) {
            break;
        }
        file.add(copy.picture(false), FRAME)?;
        meter.report(frame as f32 / MOST_FRAMES as f32);
        meter.spend(FRAME_WORK).await;
    }
    Ok(())
}

/// Whether the episode of every agent's rollout is over.
fn have_ended(copy: &SceneCopy) -> bool {
    let world = copy.world();
    let rollout = |agent| world.get::<Rollout>(world.get::<Stages>(agent)?.rollout);
    Lab::current(world).agents().all(|agent| rollout(agent.entity).is_some_and(|rollout| rollout.ending.is_some()))
}

async fn training(copy: &mut SceneCopy, file: &mut GifFile, meter: &Meter) -> Result<(), EncodingError> {
    let budget = Lab::current(copy.world()).runs().map(|run| run.agent.settings.episodes).max().unwrap_or(0);
    // Most is learned early, so the frames are closest together there.
    let share = |frame: u32| (f64::from(frame) / f64::from(TRAINING_FRAMES)).powi(2);
    let mut episodes = Vec::from_iter((1..=TRAINING_FRAMES).map(|frame| (budget as f64 * share(frame)).ceil() as u64));
    episodes.dedup();
    let each = RESULT_TIME.min((TRAINING_TIME / episodes.len()) as u16);

    for (frame, &episode) in episodes.iter().enumerate() {
        copy.request(Request::TrainTo(episode));
        copy.step();
        while copy.world().resource::<Playback>().is_catching_up() {
            meter.spend(FRAME_WORK).await;
            copy.step();
        }
        file.add(copy.picture(true), if episode == budget { RESULT_TIME } else { each })?;
        meter.report(frame as f32 / episodes.len() as f32);
    }
    Ok(())
}
