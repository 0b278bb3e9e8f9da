//! The box in which every number and name of the interface is typed.
//!
//! A field commits once, when it is left: by Enter, by Tab, by a press elsewhere, or because a command is about to read
//! the scene. Esc cancels. Text that cannot be used is refused with a notice, and the value stays as it was.

mod number;
mod parse;
mod typing;

use bevy_egui::egui::{
    Align, Align2, Color32, CursorIcon, FontId, Id, Margin, Rect, Response, Sense, StrokeKind, TextEdit, Ui, UiBuilder,
    WidgetInfo,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
    vec2,
};

pub use number::{Number, Slider, stepper};
pub(super) use typing::plugin;
pub use typing::{commit, end_pass, is_busy};

use super::spoken;
use crate::render::{Palette, text};
use typing::{Ending, Open, with_typing};

const HEIGHT: f32 = 22.0;
const PADDING: i8 = 6;

/// A field for a `name`, which cannot be empty. The response is `changed` when another name was committed.
pub fn name(ui: &mut Ui, name: &mut String, width: f32, colour: Color32) -> Response {
    let (shown, editable) = (name.clone(), name.clone());
    let field =
        Field { name: "Name", shown, editable, width, font: text::bold(13.5), colour, align: Align2::LEFT_CENTER };
    field.show(ui, name, |typed| match typed {
        "" => Err("a name cannot be empty".to_owned()),
        _ => Ok(typed.to_owned()),
    })
}

/// How a value looks in its box.
struct Field<'a> {
    /// What a screen reader calls it.
    name: &'a str,
    /// The text at rest, which may be rounded or have a unit.
    shown: String,
    /// The text that typing begins with.
    editable: String,
    width: f32,
    font: FontId,
    colour: Color32,
    align: Align2,
}

impl Field<'_> {
    /// Draws the field. When it is left with other text than it began with, `value` becomes what `read` makes of that.
    fn show<T: PartialEq>(self, ui: &mut Ui, value: &mut T, read: impl FnOnce(&str) -> Result<T, String>) -> Response {
        let (id, rect) = ui.allocate_space(vec2(self.width, HEIGHT));
        // Made even at rest, so that the ids of later widgets do not depend on whether this one is being typed in.
        let mut inside = ui.new_child(UiBuilder::new().max_rect(rect));
        let Some(mut open) = with_typing(ui.ctx(), |typing| typing.open.take_if(|open| open.id == id)) else {
            let response = inside.interact(rect, id, Sense::click()).on_hover_cursor(CursorIcon::Text);
            self.paint(&inside, &response);
            response.widget_info(|| WidgetInfo::text_edit(ui.is_enabled(), &self.shown, &self.shown, ""));
            spoken::name(&response, self.name);
            if response.clicked() || response.has_focus() {
                response.request_focus();
                let open = self.begin(ui, id, rect);
                with_typing(ui.ctx(), |typing| typing.open = Some(open));
            }
            return response;
        };
        // Tab may have come here from a field whose commit changes this value too.
        if open.typed == open.untouched && open.untouched != self.editable {
            open = Open { ending: open.ending, ..self.begin(ui, id, rect) };
        }

        let editor = TextEdit::singleline(&mut open.typed).id(id).font(self.font).text_color(self.colour);
        let editor = editor.horizontal_align(self.align.x()).vertical_align(Align::Center);
        let editor = inside.add(editor.margin(Margin::symmetric(PADDING, 0)).min_size(rect.size()));
        spoken::name(&editor, self.name);
        // The editor's own response counts each key as a change.
        let mut response = inside.response();
        let Some(ending) = open.ending.or((!editor.has_focus()).then_some(Ending::Commit)) else {
            (open.rect, open.is_drawn) = (rect, true);
            with_typing(ui.ctx(), |typing| typing.open = Some(open));
            return response;
        };

        editor.surrender_focus();
        let mut outcome = Ok(());
        if ending == Ending::Commit && open.typed != open.untouched {
            outcome = read(open.typed.trim()).map(|read| {
                if std::mem::replace(value, read) != *value {
                    response.mark_changed();
                }
            });
        }
        with_typing(ui.ctx(), |typing| (typing.has_ended, typing.outcome) = (true, Some(outcome)));
        response
    }

    /// Begins typing with all the text selected, so that the first key replaces it.
    fn begin(&self, ui: &Ui, id: Id, rect: Rect) -> Open {
        let mut state = TextEditState::default();
        let end = CCursor::new(self.editable.chars().count());
        state.cursor.set_char_range(Some(CCursorRange::two(CCursor::default(), end)));
        state.store(ui.ctx(), id);
        ui.ctx().request_repaint();
        let (typed, untouched) = (self.editable.clone(), self.editable.clone());
        Open { id, rect, typed, untouched, ending: None, is_drawn: true }
    }

    fn paint(&self, ui: &Ui, response: &Response) {
        let (palette, room) = (Palette::of(ui), response.rect.shrink2(vec2(PADDING.into(), 0.0)));
        let outline = if response.hovered() { palette.accent } else { palette.faint.gamma_multiply(0.4) };
        ui.painter().rect(response.rect, 7, palette.blank, (1.0, outline), StrokeKind::Inside);
        let font = text::fitted(ui.painter(), &self.shown, self.font.clone(), room.width());
        ui.painter_at(room.expand(2.0)).text(self.align.pos_in_rect(&room), self.align, &self.shown, font, self.colour);
    }
}
