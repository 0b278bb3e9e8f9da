//! The card table.

use bevy_egui::egui::{Align2, Color32, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};

use super::deal::{Card, Deal};
use crate::{
    render::{
        Pane,
        art::{Art, Pose, art},
        mix, shapes, text,
    },
    worlds::blackjack::{Finish, HIT, payoff},
};

static SUITS: [Art; 4] = [art!("heart"), art!("diamond"), art!("spade"), art!("club")];
const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

// Things keep their own colours in both themes.
const CLOTH: Color32 = Color32::from_rgb(27, 104, 80);
const PAPER: Color32 = Color32::from_rgb(253, 252, 248);
const RED: Color32 = Color32::from_rgb(204, 44, 52);
const BLACK: Color32 = Color32::from_rgb(31, 38, 51);
const BACK: Color32 = Color32::from_rgb(52, 72, 140);

pub fn draw(painter: &Painter, room: Rect, pane: &Pane, deal: &Deal) {
    let cloth = mix(CLOTH, pane.palette.card, if pane.palette.dark { 0.35 } else { 0.0 });
    // The height of a card, which everything else follows.
    let unit = (room.height() * 0.29).min(room.width() * 0.36);
    painter.rect_filled(room, unit * 0.2, cloth);
    let stitch = Stroke::new(1.0, PAPER.gamma_multiply(0.16));
    painter.rect_stroke(room.shrink(unit * 0.06), unit * 0.15, stitch, StrokeKind::Inside);

    let (painter, size) = (painter.with_clip_rect(room), (unit * 0.17).clamp(11.0, 20.0));
    let side = |direction: f32| room.center() + vec2(0.0, direction * (unit * 0.72 + 2.0));
    let hit = pane.trail.last().map(|last| last.action == HIT);

    let mut dealer: Vec<Option<Card>> = deal.dealer_cards.iter().copied().map(Some).collect();
    dealer.resize(dealer.len().max(2), None);
    let still = if hit == Some(false) { 2 } else { dealer.len() };
    fan(&painter, side(-1.0), unit, room.width(), &dealer, still, pane.blend);
    let player: Vec<Option<Card>> = deal.player_cards.iter().copied().map(Some).collect();
    let still = player.len().saturating_sub(usize::from(hit == Some(true)));
    fan(&painter, side(1.0), unit, room.width(), &player, still, pane.blend);

    let reach = vec2(0.0, unit * 0.5 + size * 0.95);
    let font = || text::bold(size);
    text::centred(&painter, side(-1.0) - reach, dealer_words(deal), font(), PAPER);
    text::centred(&painter, side(1.0) + reach, player_words(deal), font(), PAPER);

    let Some(reward) =
        deal.dealer.finish.map(|finish| payoff(deal.hand, finish)).or(deal.hand.is_bust().then_some(-1.0))
    else {
        return;
    };
    let (words, colour) = match reward {
        0.5.. => ("Wins +1", pane.palette.good),
        ..-0.5 => ("Loses −1", pane.palette.bad),
        _ => ("Draw", pane.palette.faint),
    };
    let words = painter.layout_no_wrap(words.to_owned(), font(), colour.gamma_multiply(pane.blend));
    let patch = pane.palette.card.gamma_multiply(pane.blend);
    text::padded_tag(&painter, room.center(), words, patch, vec2(size * 0.8, size * 0.16), size);
}

fn dealer_words(deal: &Deal) -> String {
    match (deal.dealer.finish, deal.dealer.showing) {
        (None, 1) => "Dealer shows an ace".to_owned(),
        (None, card) => format!("Dealer shows {card}"),
        (Some(Finish::Bust), _) => "Dealer busts".to_owned(),
        (Some(Finish::Natural), _) => "Dealer has a natural".to_owned(),
        (Some(Finish::Sum(sum)), _) => format!("Dealer has {sum}"),
    }
}

fn player_words(Deal { hand, dealer, .. }: &Deal) -> String {
    let sum = hand.sum;
    match (dealer.finish.is_some(), hand.usable_ace) {
        _ if hand.is_bust() => format!("Player busts on {sum}"),
        (true, _) if hand.natural => "Player sticks on a natural".to_owned(),
        (false, _) if hand.natural => "Player has a natural".to_owned(),
        (true, true) => format!("Player sticks on soft {sum}"),
        (true, false) => format!("Player sticks on hard {sum}"),
        (false, true) => format!("Player has soft {sum}"),
        (false, false) => format!("Player has hard {sum}"),
    }
}

/// A row of `cards` around `centre`. The first ones lie `still`, and the rest have come a `blend` of the way in.
fn fan(painter: &Painter, centre: Pos2, height: f32, room: f32, cards: &[Option<Card>], still: usize, blend: f32) {
    let (size, blend) = (vec2(height * 0.71, height), shapes::ease(blend));
    let place = |index: usize, count: usize| {
        let gaps = count.saturating_sub(1) as f32;
        let pitch = (size.x * 1.1).min((room - size.x * 1.5) / gaps.max(1.0));
        centre + vec2((index as f32 - gaps / 2.0) * pitch, 0.0)
    };
    for (index, &card) in cards.iter().enumerate() {
        let from = if index < still { place(index, still) } else { centre + vec2(room / 2.0 + size.x, 0.0) };
        face(painter, Rect::from_center_size(from.lerp(place(index, cards.len()), blend), size), card);
    }
}

/// A `card`, or the back of one.
fn face(painter: &Painter, rect: Rect, card: Option<Card>) {
    let (unit, rounding) = (rect.height(), rect.height() * 0.08);
    painter.rect_filled(rect.translate(vec2(-0.012, 0.025) * unit), rounding, Color32::BLACK.gamma_multiply(0.28));
    painter.rect_filled(rect, rounding, PAPER);
    let Some(Card { rank: rank @ 1.., suit }) = card else {
        let inner = rect.shrink(unit * 0.055);
        painter.rect_filled(inner, rounding / 2.0, BACK);
        return shapes::hatch(painter, inner.shrink(unit * 0.04), PAPER.gamma_multiply(0.3));
    };
    let ink = if suit < 2 { RED } else { BLACK };
    let corner = rect.min + vec2(0.07, 0.03) * unit;
    painter.text(corner, Align2::LEFT_TOP, RANKS[rank as usize - 1], text::bold(unit * 0.29), ink);
    SUITS[suit].draw(painter, Pose::new(rect.center() + vec2(0.05, 0.17) * unit, unit * 0.42, ink));
}
