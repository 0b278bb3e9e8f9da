//! What an expectation is: the average of sampled returns settles on the value.

use bevy_egui::egui::{Align, Align2, Layout, Rect, Shape, Stroke, Ui, pos2, vec2};

use super::{Equation, Subject};
use crate::{
    plan::{Policy, Sampling},
    render::{Palette, text},
    ui::{
        planning::{WORK, math::number},
        theme, widgets,
    },
    words::{count, plural},
};

const RETURNS: usize = 10_000;
/// How long the returns take to come in. Each power of ten gets as long as the next.
const SECONDS: f64 = 4.0;

pub struct Average {
    /// The state and the action that it is for.
    about: (u32, Option<usize>),
    policy: Policy,
    sampling: Sampling,
    began: f64,
    rounds: u64,
}

pub fn show(ui: &mut Ui, average: &mut Option<Average>, subject: &Subject, equation: Equation, seed: u64) {
    let (model, state, action) = (&subject.model, subject.state, equation.of_action.then_some(subject.action));
    let Ok(values) = subject.values() else {
        ui.label(widgets::quiet("Sampled returns show here once there is a value to settle on."));
        return;
    };
    let (about, now) = ((state, action), ui.input(|input| input.time));
    let begin = |rounds: u64| Average {
        policy: if equation.optimal {
            Policy::among(model, |state| values.best(model, state))
        } else {
            subject.policy().clone()
        },
        sampling: Sampling::new(state, action, values.gamma, seed.wrapping_add(rounds)),
        about,
        began: now,
        rounds,
    };
    average.take_if(|average| average.about != about);
    let average = average.get_or_insert_with(|| begin(0));
    let share = if theme::is_motion_reduced(ui.ctx()) { 1.0 } else { (now - average.began) / SECONDS };
    let due = (RETURNS as f64).powf(share.min(1.0)).round() as usize;
    // A slow frame does the work of up to four at 60 Hz, so that the returns come in as soon.
    let frames = (ui.input(|input| input.unstable_dt) * 60.0).clamp(1.0, 4.0).round() as u64;
    if !average.sampling.advance(model, &average.policy, due, frames * WORK / 8) || due < RETURNS {
        ui.ctx().request_repaint();
    }

    let means: Vec<f64> = average.sampling.running_average().collect();
    ui.horizontal(|ui| {
        let title = match means.last().copied().map(number) {
            Some(mean) => plural!(means.len(), "Average of 1 return: {mean}", "Average of {n} returns: {mean}"),
            None => "Average of 0 returns".to_owned(),
        };
        ui.label(widgets::strong(title, 13.5));
        if ui.available_width() > 190.0 {
            ui.label(widgets::quiet("a dot is one return"));
        }
        if ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.small_button("Again")).inner.clicked() {
            *average = begin(average.rounds + 1);
        }
    });
    let exact = action.map_or(values.v(state), |action| values.q(model, state, action));
    plot(ui, &average.sampling.returns, &means, (equation.letter(), exact));
}

fn plot(ui: &Ui, returns: &[f64], means: &[f64], (letter, exact): (&str, f64)) {
    let (room, palette, painter) = (ui.available_rect_before_wrap(), Palette::of(ui), ui.painter());
    let area = Rect::from_min_max(room.min + vec2(6.0, 2.0), room.max - vec2(62.0, 18.0));
    // Ever fewer are drawn as the axis crowds them, since more would only hide the line.
    let is_drawn = |&(index, _): &(usize, &f64)| index % (index / 70 + 1) == 0 || index + 1 == means.len();
    let reach = returns
        .iter()
        .take(30)
        .chain(means)
        .fold(exact.abs() * 0.02 + 1e-9, |reach, value| (value - exact).abs().max(reach));
    let place = |index: usize, value: f64| {
        let (across, up) = (((index + 1) as f32).log10() / (RETURNS as f32).log10(), ((value - exact) / reach) as f32);
        pos2(area.left() + area.width() * across, area.center().y - area.height() / 2.0 * up)
    };
    for power in 0..=RETURNS.ilog10() {
        let x = place(10usize.pow(power) - 1, exact).x;
        painter.vline(x, area.y_range(), Stroke::new(1.0, palette.line));
        let at = pos2(x, area.bottom() + 11.0);
        text::centred(painter, at, count(10u64.pow(power)), text::regular(11.5), palette.faint);
    }
    let inside = painter.with_clip_rect(area.expand(4.0));
    for (index, &value) in returns.iter().enumerate().filter(is_drawn) {
        inside.circle_filled(place(index, value), 1.8, palette.faint.gamma_multiply(0.4));
    }
    let level = [area.left_center(), area.right_center()];
    painter.extend(Shape::dashed_line(&level, Stroke::new(1.2, palette.ink), 5.0, 4.0));
    let side =
        |at, words: String, font, colour| painter.text(at + vec2(6.0, 0.0), Align2::LEFT_CENTER, words, font, colour);
    side(area.right_center(), format!("{letter} {}", number(exact)), text::bold(12.0), palette.ink);
    side(area.right_top() + vec2(0.0, 5.0), text::figure(exact + reach), text::regular(11.5), palette.faint);
    side(area.right_bottom() - vec2(0.0, 7.0), text::figure(exact - reach), text::regular(11.5), palette.faint);

    let thinned = means.iter().enumerate().filter(is_drawn);
    let points: Vec<_> = thinned.map(|(index, &mean)| place(index, mean)).collect();
    if let Some(&end) = points.last() {
        inside.circle_filled(end, 3.8, palette.accent);
    }
    inside.add(Shape::line(points, Stroke::new(2.2, palette.accent)));
}
