//! The gambler's capital on its way to the goal, over charts of its value and of the best stakes.

use bevy_egui::egui::{Align2, Color32, Mesh, Painter, Rect, Shape, Stroke, StrokeKind, Ui, pos2, vec2};

use crate::{
    learn::{ActionValues, ValueFunction},
    render::{
        Overlay, Pane, Tween, View, agent_colour,
        art::{Art, FLAG, Pose, art},
        board, explain,
        legend::{self, Mark},
        mix,
        plot::Plot,
        shapes, text,
    },
    worlds::{
        AgentState, CompiledRule,
        gambler::{Capital, Gambler},
    },
};

static COIN: Art = art!("coin");
const GOLD: Color32 = Color32::from_rgb(0xf0, 0xb9, 0x2e);
/// In a narrower pane, one chart goes under the other.
const WIDE: f32 = 460.0;

impl View for Gambler {
    const LEGEND: bool = false;

    fn height(&self, width: f32) -> f32 {
        if width < WIDE { 420.0 } else { (width * 0.42).max(280.0) }
    }

    fn draw(compiled: &CompiledRule<Self>, ui: &mut Ui, room: Rect, pane: &Pane) {
        let Some(capital) = pane.part::<AgentState<Capital>>().map(|it| it.map(|it| it.0.0)) else { return };
        if pane.overlay == Overlay::Nothing {
            return purse(ui.painter(), shapes::fit(room, vec2(4.0, 1.0)), &compiled.rule, capital, pane);
        }
        let (top, charts) = room.split_top_bottom_at_y(room.top() + (room.height() * 0.24).min(84.0));
        purse(ui.painter(), top, &compiled.rule, capital, pane);

        let (columns, rows) = if charts.width() > charts.height() * 1.2 { (2, 1) } else { (1, 2) };
        let mut rooms = shapes::tiles(charts.with_min_y(charts.top() + 4.0), columns, rows, 8.0);
        let (Some(left), Some(right)) = (rooms.next(), rooms.next()) else { return };
        let goal = f64::from(compiled.rule.goal);
        let (value, stakes) = (Plot::new(left, 0.0..=goal, 0.0..=1.0), Plot::new(right, 0.0..=goal, 0.0..=goal / 2.0));
        draw_values(ui.painter(), &value, compiled, pane);
        draw_stakes(ui.painter(), &stakes, compiled, pane);
        for plot in [value, stakes] {
            let x = capital.map(|capital| plot.at(capital.into(), 0.0)).eased().point().x;
            ui.painter().vline(x, plot.rect.y_range(), Stroke::new(1.0, pane.colour.gamma_multiply(0.45)));
            explain(ui, plot.rect, pane, |point| {
                pane.values.at(compiled.untyped(Capital(plot.numbers(point).0.round() as u32), false)?)
            });
        }
    }
}

/// The coin as it last fell, and a bar from ruin to the goal with what was won or lost.
fn purse(painter: &Painter, room: Rect, rule: &Gambler, capital: Tween<u32>, pane: &Pane) {
    let (palette, size) = (pane.palette, (room.height() * 0.8).min(room.width() / 7.0));
    let toss = pane.trail.last().map(|last| (last.action + 1, capital.to > capital.from));
    let coin = pos2(room.left() + size * 0.6, room.center().y);
    let spin = if toss.is_some() { (capital.blend * std::f32::consts::TAU).cos() } else { 1.0 };
    COIN.draw(painter, Pose { width: spin, ..Pose::new(coin, size, GOLD) });
    let face = toss.map_or("?", |(_, won)| if won { "H" } else { "T" });
    if spin > 0.9 {
        text::centred(painter, coin, face, text::bold(size * 0.42), mix(GOLD, Color32::BLACK, 0.55));
    }

    let across = room.left() + size * 1.4..=room.right() - size * 0.7;
    let bar = Rect::from_x_y_ranges(across, room.center().y - size * 0.08..=room.center().y + size * 0.22);
    let x = |capital: u32| bar.left() + bar.width() * capital as f32 / rule.goal as f32;
    let now = capital.map(|capital| pos2(x(capital), bar.top())).eased().point();
    painter.rect_filled(bar, 5, palette.well);
    painter.rect_filled(bar.with_max_x(now.x), 5, GOLD);
    if let Some((stake, won)) = toss {
        let staked = Rect::from_two_pos(pos2(x(capital.from), bar.top()), pos2(now.x, bar.bottom()));
        let colour = if won { palette.good } else { palette.bad };
        painter.rect(staked, 3, colour.gamma_multiply(0.3), Stroke::new(1.2, colour), StrokeKind::Inside);
        let words = if won { format!("staked {stake} and won") } else { format!("staked {stake} and lost") };
        let under = pos2(
            staked.center().x.clamp(bar.left() + 75.0, (bar.right() - 85.0).max(bar.left() + 75.0)),
            bar.bottom() + 3.0,
        );
        painter.text(under, Align2::CENTER_TOP, words, text::regular(11.5), colour);
    }
    let font = text::regular(11.0);
    painter.text(bar.left_bottom() + vec2(0.0, 3.0), Align2::LEFT_TOP, 0, font.clone(), palette.faint);
    painter.text(bar.right_bottom() + vec2(0.0, 3.0), Align2::RIGHT_TOP, rule.goal, font, palette.faint);
    painter.vline(now.x, bar.expand(2.0).y_range(), Stroke::new(2.5, pane.colour));
    let font = text::bold((size * 0.3).max(12.0));
    painter.text(now - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, capital.to, font, pane.colour);
    let flag = bar.right_center() + vec2(size * 0.38, -size * 0.14);
    FLAG.draw(painter, Pose::new(flag, size * 0.72, palette.good));
    board::reward_pop(painter, flag + vec2(-size * 0.6, size * 0.5), size, pane, 0.0);
}

/// The values at each capital that has any.
fn known<'a>(
    compiled: &'a CompiledRule<Gambler>,
    values: &'a dyn ValueFunction,
) -> impl Iterator<Item = (f64, ActionValues<'a>)> {
    (1..compiled.rule.goal).filter_map(|capital| {
        let values = values.at(compiled.untyped(Capital(capital), false)?)?;
        values.is_visited().then_some((capital.into(), values))
    })
}

fn draw_values(painter: &Painter, plot: &Plot, compiled: &CompiledRule<Gambler>, pane: &Pane) {
    let palette = pane.palette;
    plot.axes(painter, if pane.is_own { "Learned value" } else { "Value" }, "capital", palette);
    let line = |values: &dyn ValueFunction| {
        Vec::from_iter(known(compiled, values).map(|(capital, it)| plot.at(capital, it.value.clamp(-0.02, 1.02))))
    };
    let (earlier, colour) = (pane.earlier(), |index: usize| agent_colour(pane.agent + 1 + index, palette));
    for (index, (_, values)) in earlier.iter().enumerate() {
        painter.line(line(values), Stroke::new(1.2, colour(index)));
    }
    // Against the odds, the top left corner is empty.
    let corner = Rect::from_min_max(plot.rect.min + vec2(8.0, 2.0), plot.rect.center());
    let entries = earlier.iter().enumerate().map(|(index, it)| (Mark::Line, colour(index), it.0));
    legend::draw(painter, corner, entries, palette);
    painter.line(line(&*pane.values), Stroke::new(2.2, pane.colour));
}

/// A dot for every stake that is tied for best, over the value of each stake if those are asked for.
fn draw_stakes(painter: &Painter, plot: &Plot, compiled: &CompiledRule<Gambler>, pane: &Pane) {
    let (palette, by_action) = (pane.palette, pane.overlay == Overlay::Actions);
    let (goal, mut mesh) = (f64::from(compiled.rule.goal), Mesh::default());
    let allowed = vec![plot.at(0.0, 0.0), plot.at(goal / 2.0, goal / 2.0), plot.at(goal, 0.0)];
    painter.add(Shape::convex_polygon(allowed, palette.well.gamma_multiply(0.7), Stroke::NONE));
    let title = if by_action { "Value of each stake" } else { "Best stakes, with every tie" };
    plot.axes(painter, title, "capital", palette);
    for (capital, values) in known(compiled, &*pane.values).filter(|_| by_action) {
        for action in values.legal().iter() {
            let colour = pane.entry_fill(&values, action);
            mesh.add_colored_rect(plot.cell(capital, action as f64 + 1.0), colour);
        }
    }
    painter.add(mesh);
    let radius = (plot.rect.width() / goal as f32 * 0.5).clamp(1.3, 5.0);
    for (capital, values) in known(compiled, &*pane.values) {
        // Where every stake is as good as any other, there is no choice to show.
        let is_undecided = values.best.len() > 3 && values.best == values.legal();
        let colour = if by_action { palette.ink } else { pane.colour };
        for action in values.best.iter() {
            let colour = colour.gamma_multiply(if is_undecided { 0.15 } else { 1.0 });
            painter.circle_filled(plot.at(capital, action as f64 + 1.0), radius, colour);
        }
        if let Some(action) = pane.changed_in(values.observation) {
            painter.circle_stroke(plot.at(capital, action as f64 + 1.0), radius + 3.0, Stroke::new(2.0, palette.spark));
        }
    }
}
