//! egui's look, from our palette.

use bevy_egui::egui::{
    Color32, Context, CornerRadius, FontId, Margin, Shadow, Stroke, Style, TextStyle, Theme, Ui,
    style::{HandleShape, ScrollAnimation},
    vec2,
};

use super::Interface;
use crate::render::{Palette, mix, text};

/// Installs the fonts and both themes. They take effect on the next frame.
pub fn install(context: &Context) {
    context.set_fonts(text::fonts());
    context.style_mut_of(Theme::Light, |style| apply_palette(style, &Palette::LIGHT));
    context.style_mut_of(Theme::Dark, |style| apply_palette(style, &Palette::DARK));
    context.options_mut(|options| options.zoom_with_keyboard = false);
}

/// Follows the chosen theme and scale. A window larger than a laptop's shows the same layout larger, as a slide would.
pub fn follow(context: &Context, interface: &Interface) {
    let theme = Theme::from_dark_mode(interface.dark);
    if context.theme() != theme {
        context.set_theme(theme);
    }
    let window = context.viewport_rect().size() * context.zoom_factor();
    let fitting = ((window / vec2(1360.0, 740.0)).min_elem().max(1.0) * 20.0 + 0.1).floor() / 20.0;
    context.set_zoom_factor(if interface.takes_picture { fitting } else { fitting * interface.zoom });
}

/// Has folds, fades and scrolling take no time if motion is `reduced`, and their usual time otherwise.
pub fn reduce_motion(context: &Context, reduced: bool) {
    if is_motion_reduced(context) != reduced {
        let usual = Style::default();
        context.all_styles_mut(|style| {
            style.animation_time = if reduced { 0.0 } else { usual.animation_time };
            style.scroll_animation = if reduced { ScrollAnimation::none() } else { usual.scroll_animation };
        });
    }
}

/// Whether motion is reduced, for code that has only egui to ask.
pub fn is_motion_reduced(context: &Context) -> bool {
    context.global_style().animation_time == 0.0
}

/// Makes the scroll bars within `ui` invisible at once. One that is merely turned off takes several frames to fade.
pub fn hide_scroll_bars(ui: &mut Ui) {
    let bar = &mut ui.spacing_mut().scroll;
    (bar.dormant_handle_opacity, bar.active_handle_opacity, bar.interact_handle_opacity) = (0.0, 0.0, 0.0);
    (bar.dormant_background_opacity, bar.active_background_opacity, bar.interact_background_opacity) = (0.0, 0.0, 0.0);
}

fn apply_palette(style: &mut Style, palette: &Palette) {
    style.text_styles = [
        (TextStyle::Small, text::regular(12.0)),
        (TextStyle::Body, text::regular(13.5)),
        (TextStyle::Button, text::regular(13.5)),
        (TextStyle::Heading, text::bold(20.0)),
        (TextStyle::Monospace, FontId::monospace(13.0)),
    ]
    .into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.15;
    style.interaction.show_tooltips_only_when_still = false;

    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
        (vec2(6.0, 6.0), vec2(10.0, 4.0), vec2(44.0, 24.0));
    (spacing.menu_margin, spacing.window_margin, spacing.slider_rail_height) = (Margin::same(8), Margin::same(18), 4.0);
    (spacing.tooltip_width, spacing.combo_height) = (320.0, 420.0);
    spacing.scroll.dormant_handle_opacity = 0.35;

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color, visuals.faint_bg_color) =
        (palette.card, palette.card, palette.blank, palette.page);
    (visuals.window_stroke, visuals.hyperlink_color, visuals.weak_text_color) =
        (Stroke::new(1.0, palette.line), palette.accent, Some(palette.faint));
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(14), CornerRadius::same(10));
    (visuals.error_fg_color, visuals.warn_fg_color) = (palette.bad, palette.spark);
    visuals.popup_shadow = Shadow {
        offset: [0, 4],
        blur: 16,
        spread: 0,
        color: Color32::from_black_alpha(if palette.dark { 110 } else { 34 }),
    };
    visuals.window_shadow = visuals.popup_shadow;
    (visuals.selection.bg_fill, visuals.selection.stroke) =
        (mix(palette.card, palette.accent, 0.42), Stroke::new(1.5, palette.ink));
    (visuals.slider_trailing_fill, visuals.handle_shape, visuals.indent_has_left_vline) =
        (true, HandleShape::Circle, false);
    visuals.text_cursor.blink = false;

    // A button has to show against the page as well as against a card.
    let (widgets, button) = (&mut visuals.widgets, mix(palette.well, palette.faint, 0.05));
    for (state, fill, outline) in [
        (&mut widgets.noninteractive, palette.card, Stroke::new(1.0, palette.line)),
        (&mut widgets.inactive, button, Stroke::NONE),
        (&mut widgets.hovered, mix(button, palette.accent, 0.13), Stroke::NONE),
        (&mut widgets.active, mix(button, palette.accent, 0.22), Stroke::new(1.5, palette.accent)),
        (&mut widgets.open, mix(button, palette.accent, 0.13), Stroke::NONE),
    ] {
        (state.weak_bg_fill, state.bg_fill, state.bg_stroke) = (fill, mix(fill, palette.faint, 0.12), outline);
        (state.fg_stroke, state.corner_radius, state.expansion) =
            (Stroke::new(1.3, palette.ink), CornerRadius::same(7), 0.0);
    }
}
