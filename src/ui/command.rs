//! What keys and menu items do.

use bevy::prelude::*;

use super::{
    access::Access,
    documents::{self, Dialogs},
    editor::{self, MapKey},
    history, hooks, lesson, links, picture, scene_bar, transport,
};
use crate::{
    files::{builtin, link},
    mdp::Arrow,
    render::{Display, Overlay},
    sim::{Activity, Request},
};

/// Something that a key or a menu item does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Scene(u8),
    PreviousScene,
    NextScene,
    NextTab,
    NextLessonStep,
    TrainOrPause,
    Step,
    Episode,
    Batch,
    Slower,
    Faster,
    Reset,
    Run,
    Play,
    Steer(Arrow),
    Map(MapKey),
    Overlay,
    SidePanel,
    Theme,
    Larger,
    Smaller,
    Open,
    SaveAgent,
    SaveScene,
    Undo,
    Redo,
    Restore,
    CopyLink,
    Paste,
    Picture,
    Help,
}

/// Each command with its keys and what it does, in the order of the sheet of keys.
pub const SHEET: &[(Command, &str, &str)] = &[
    (Command::Scene(1), "1 … 9, 0", "Pick a scene"),
    (Command::PreviousScene, "[", "Previous scene"),
    (Command::NextScene, "]", "Next scene"),
    (Command::NextTab, "G", "Next tab"),
    (Command::NextLessonStep, "N", "Next step of the lesson"),
    (Command::TrainOrPause, "Space", "Train, or pause"),
    (Command::Step, "S", "One step"),
    (Command::Episode, "E", "One episode"),
    (Command::Batch, "B", "A batch of episodes"),
    (Command::Slower, ",", "Slower"),
    (Command::Faster, ".", "Faster"),
    (Command::Reset, "X", "Reset the training"),
    (Command::Run, "R", "Run the agent"),
    (Command::Play, "P", "Play it yourself"),
    (Command::Steer(Arrow::Up), "← ↑ → ↓", "Steer"),
    (Command::Overlay, "V", "Values, Q-values or neither"),
    (Command::SidePanel, "H", "Hide or show the side panel"),
    (Command::Theme, "T", "Light or dark"),
    (Command::Larger, "Ctrl +", "Larger"),
    (Command::Smaller, "Ctrl −", "Smaller"),
    (Command::Open, "Ctrl O", "Open a scene, agent or log…"),
    (Command::SaveAgent, "Ctrl S", "Save the agents…"),
    (Command::SaveScene, "Ctrl Shift S", "Save the scene…"),
    (Command::Undo, "Ctrl Z", "Undo the last edit"),
    (Command::Redo, "Ctrl Y", "Redo it"),
    (Command::Restore, "", "Undo all changes to the scene"),
    (Command::CopyLink, "L", "Copy link"),
    (Command::Paste, "Ctrl V", "Open a link that you were sent"),
    (Command::Picture, "I", "Save a picture of the stage…"),
    (Command::Help, "?", "This sheet"),
];

/// The keys of `command`, and what it does.
pub fn describe(command: Command) -> (&'static str, &'static str) {
    SHEET.iter().find(|row| row.0 == command).map_or(("", ""), |row| (row.1, row.2))
}

/// The action that `arrow` stands for in this world.
pub fn steered(world: &World, arrow: Arrow) -> Option<usize> {
    world.lab().experiment.world.description.steered(arrow)
}

/// Takes `text` that was pasted into no field: a link, alone or within a message, or a map.
pub fn paste(world: &mut World, text: &str) {
    match link::find(text) {
        _ if is_asking(world) => {}
        None if editor::shows_map(world) => editor::paste_map(world, text),
        _ if world.interface().embed => {}
        Some((address, fragment)) => links::follow_pasted(world, address, &fragment),
        None => world.notices().tell("What you pasted holds no link. To paste a map, open the Map tab first."),
    }
}

/// Whether a dialog waits for an answer. The sheet of keys asks nothing, so its keys can be tried.
fn is_asking(world: &World) -> bool {
    !world.interface().help && world.interface().context.memory(|memory| memory.top_modal_layer().is_some())
}

impl Command {
    /// Whether it would be a surprise while the scene is hidden.
    fn acts_on_the_scene(self) -> bool {
        use self::Command::*;
        matches!(
            self,
            NextLessonStep
                | TrainOrPause
                | Step
                | Episode
                | Batch
                | Reset
                | Run
                | Play
                | Steer(_)
                | Undo
                | Redo
                | Restore
        )
    }

    pub fn carry_out(self, world: &mut World) {
        let (playback, tab) = (world.playback(), hooks::open_tab(world));
        match self {
            _ if is_asking(world) && !matches!(self, Self::Theme | Self::Larger | Self::Smaller | Self::SaveScene) => {}
            _ if tab.is_some_and(|tab| tab.takes_over) && self.acts_on_the_scene() => {}
            Self::Scene(key) => {
                let scene =
                    builtin::ALL.iter().find(|scene| scene.key == Some(key)).filter(|_| !world.interface().embed);
                scene.into_iter().for_each(|scene| scene_bar::go_to(world, scene.name));
            }
            Self::PreviousScene | Self::NextScene | Self::Open if world.interface().embed => {}
            Self::PreviousScene => scene_bar::go_on(world, -1),
            Self::NextScene => scene_bar::go_on(world, 1),
            Self::NextTab => {
                let (tabs, open) = (hooks::tabs(world), hooks::open_tab(world));
                let next =
                    open.and_then(|open| tabs.iter().position(|tab| tab.id == open.id)).map_or(0, |index| index + 1);
                world.interface_mut().tab = tabs.get(next).map(|tab| tab.id);
            }
            Self::NextLessonStep => lesson::take_next(world),
            Self::TrainOrPause if playback.running || playback.is_catching_up() => world.request(Request::Pause),
            Self::TrainOrPause if playback.activity == Activity::Run || world.lab().is_trained() => {
                world.request(Request::Run)
            }
            Self::TrainOrPause => world.request(Request::Train),
            Self::Step => world.request(Request::Step),
            Self::Episode => world.request(Request::Episode),
            Self::Batch => world.request(Request::Batch),
            Self::Slower => transport::shift_speed(world, -1),
            Self::Faster => transport::shift_speed(world, 1),
            Self::Reset => world.request(Request::Reset),
            Self::Run => world.request(Request::Run),
            Self::Play => world.request(Request::Play),
            // The arrows scroll the sheet of keys, which also hides the map.
            Self::Steer(_) | Self::Map(_) if world.interface().help => {}
            Self::Steer(arrow) if editor::shows_map(world) => MapKey::Move(arrow).carry_out(world),
            Self::Steer(arrow) => {
                steered(world, arrow).into_iter().for_each(|action| world.request(Request::Act(action)))
            }
            Self::Map(key) if editor::shows_map(world) => key.carry_out(world),
            Self::Map(_) => {}
            Self::Overlay => {
                let overlay = &mut world.resource_mut::<Display>().into_inner().overlay;
                *overlay = [Overlay::Actions, Overlay::Nothing, Overlay::Values][*overlay as usize];
            }
            Self::SidePanel => world.interface_mut().side_hidden ^= true,
            Self::Theme => world.interface_mut().dark ^= true,
            Self::Larger => world.interface_mut().zoom_by(1),
            Self::Smaller => world.interface_mut().zoom_by(-1),
            Self::Open => documents::pick(world),
            Self::SaveAgent => hooks::saver(world).unwrap_or(documents::save_agents)(world),
            Self::SaveScene => documents::save_scene(world),
            Self::Undo => history::go(world, history::UNDO),
            Self::Redo => history::go(world, history::REDO),
            Self::Restore => world.request(Request::Restore),
            Self::CopyLink => links::copy(world),
            Self::Paste => {
                (world.resource::<Dialogs>().clipboard)(world).into_iter().for_each(|text| paste(world, &text))
            }
            Self::Picture => picture::take(world),
            Self::Help => world.interface_mut().help ^= true,
        }
    }
}
