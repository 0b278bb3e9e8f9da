//! The commands of keys and menu items, and how the sheet of keys lists them. `dispatch` carries them out.

use bevy::prelude::*;

use crate::mdp::Arrow;

/// Something that a key or a menu item does.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Scene(u8),
    PreviousScene,
    NextScene,
    Course,
    CloseScene,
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
    FullLab,
    SidePanel,
    Theme,
    Larger,
    Smaller,
    Open,
    OpenExample,
    SaveAgent,
    SaveScene,
    Undo,
    Redo,
    Restore,
    CopyLink,
    Paste,
    Picture,
    RolloutGif,
    TrainingGif,
    Help,
}

/// What a key does on the Map tab.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapKey {
    Move(Arrow),
    Line(Arrow),
    Resize(Arrow),
    /// Takes the brush so many places on.
    Brush(isize),
    Paint,
    Erase,
}

/// Text that was pasted outside any field.
#[derive(Event)]
pub struct Pasted(pub String);

/// How a command is typed.
#[derive(Clone, Copy, PartialEq)]
pub enum Keys {
    /// By this character alone, in either case.
    Char(char),
    /// In a way that `hotkeys` knows, which is shown as this text.
    Other(&'static str),
    /// It is only in the menu.
    None,
}

impl Keys {
    /// How the keys are shown.
    pub fn text(self) -> String {
        match self {
            Self::Char(key) => key.to_string(),
            Self::Other(text) => text.to_owned(),
            Self::None => String::new(),
        }
    }
}

/// Each command with its keys and what it does, in the order of the sheet of keys.
pub const SHEET: &[(Command, Keys, &str)] = &[
    (Command::Scene(1), Keys::Other("1 … 9, 0"), "Pick a scene"),
    (Command::PreviousScene, Keys::Char('['), "Previous scene"),
    (Command::NextScene, Keys::Char(']'), "Next scene"),
    (Command::Course, Keys::Char('M'), "The map of the course"),
    (Command::NextTab, Keys::Char('G'), "Next tab"),
    (Command::NextLessonStep, Keys::Char('N'), "Next step of the lesson"),
    (Command::FullLab, Keys::Char('F'), "Full lab, or simple view"),
    (Command::TrainOrPause, Keys::Other("Space"), "Train, or pause"),
    (Command::Step, Keys::Char('S'), "One step"),
    (Command::Episode, Keys::Char('E'), "One episode"),
    (Command::Batch, Keys::Char('B'), "A batch of episodes"),
    (Command::Slower, Keys::Char(','), "Slower"),
    (Command::Faster, Keys::Char('.'), "Faster"),
    (Command::Reset, Keys::Char('X'), "Reset the training"),
    (Command::Run, Keys::Char('R'), "Run the agent"),
    (Command::Play, Keys::Char('P'), "Play it yourself"),
    (Command::Steer(Arrow::Up), Keys::Other("← ↑ → ↓"), "Steer"),
    (Command::Overlay, Keys::Char('V'), "Values, Q-values or neither"),
    (Command::SidePanel, Keys::Char('H'), "Hide or show the side panel"),
    (Command::Theme, Keys::Char('T'), "Light or dark"),
    (Command::Larger, Keys::Other("Ctrl +"), "Larger"),
    (Command::Smaller, Keys::Other("Ctrl −"), "Smaller"),
    (Command::Open, Keys::Other("Ctrl O"), "Open a scene, agent or log…"),
    (Command::OpenExample, Keys::None, "Open an example log"),
    (Command::SaveAgent, Keys::Other("Ctrl S"), "Save the agents…"),
    (Command::SaveScene, Keys::Other("Ctrl Shift S"), "Save the scene…"),
    (Command::CloseScene, Keys::None, "Close this scene"),
    (Command::Undo, Keys::Other("Ctrl Z"), "Undo the last edit"),
    (Command::Redo, Keys::Other("Ctrl Y"), "Redo it"),
    (Command::Restore, Keys::None, "Undo all changes to the scene"),
    (Command::CopyLink, Keys::Char('L'), "Copy link"),
    (Command::Paste, Keys::Other("Ctrl V"), "Open a link that you were sent"),
    (Command::Picture, Keys::Char('I'), "Save a picture of the stage…"),
    (Command::RolloutGif, Keys::Char('J'), "Save a GIF of the agents running…"),
    (Command::TrainingGif, Keys::Char('K'), "Save a GIF of the training…"),
    (Command::Help, Keys::Char('?'), "This sheet"),
];

/// The keys of `command`, and what it does.
pub fn describe(command: Command) -> (Keys, &'static str) {
    SHEET.iter().find(|row| row.0 == command).map_or((Keys::None, ""), |row| (row.1, row.2))
}
