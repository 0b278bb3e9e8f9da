//! A memory as a picture: one layout for the window and for SVG, and DOT for Graphviz.

mod layout;

use std::fmt::Write;

use bevy::math::{Vec2, vec2};

pub use layout::{Diagram, Edge, FONT_SIZE, LINE_HEIGHT, Label, MAX_DRAWN_STATES};

use super::text::for_xml;
use crate::{mdp::Memory, words::count};

const SVG_OPENING: &str = r#"<svg class="markov-lab-memory" "#;
const DOT_OPENING: &str = "// A memory, from Markov Lab.";
/// The most rules that are listed under the picture, or on one edge in DOT.
const LISTED: usize = 40;

/// Whether `text` is the beginning of what [`svg`] or [`dot`] writes.
pub fn is_drawing(text: &str) -> bool {
    text.starts_with(SVG_OPENING) || text.starts_with(DOT_OPENING)
}

/// `memory` as an SVG picture over its rules, unless it has more than [`MAX_DRAWN_STATES`].
pub fn svg(memory: &Memory) -> Option<String> {
    const MARGIN: f32 = 28.0;
    let diagram = Diagram::fit(memory, vec2(1500.0, 900.0))?;
    let mut rules = Vec::from_iter(memory.rules.iter().take(LISTED).map(|rule| rule.sentence()));
    let more = memory.rules.len() - rules.len();
    rules.extend((more > 0).then(|| format!("and {} more", count(more as u64))));
    let (title, rules) = (Label::wrapped(&memory.summary(), 72), Label { centre: Vec2::ZERO, lines: rules });
    let width = diagram.size.x.max(1.35 * title.size().x).max(rules.size().x) + 2.0 * MARGIN;
    let top = MARGIN + 24.0 * title.lines.len() as f32 + 8.0;
    let height = top + diagram.size.y + 16.0 + rules.size().y + MARGIN;

    let mut svg = format!(
        r##"{SVG_OPENING}xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}" font-family="Inter, Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" fill="#1f2633">
<rect width="100%" height="100%" fill="#ffffff"/>
"##
    );
    for (line, row) in title.lines.iter().zip(0u16..) {
        text(&mut svg, vec2(MARGIN, MARGIN + 8.0 + 24.0 * f32::from(row)), line, r#"font-size="17" font-weight="600""#);
    }
    writeln!(svg, r#"<g transform="translate({:.1} {top:.1})">"#, (width - diagram.size.x) / 2.0).ok();
    draw(&mut svg, &diagram);
    svg += "</g>\n";
    for (line, row) in rules.lines.iter().zip(0u16..) {
        let y = top + diagram.size.y + 24.0 + LINE_HEIGHT * f32::from(row);
        text(&mut svg, vec2(MARGIN, y), line, r##"fill="#646d7d""##);
    }
    Some(svg + "</svg>\n")
}

fn draw(svg: &mut String, diagram: &Diagram) {
    let point = |at: Vec2| format!("{:.1},{:.1}", at.x, at.y);
    for edge in diagram.edges.iter().chain([&diagram.start]) {
        let ([start, bend, end], head) = (edge.shaft().map(point), edge.head().map(point).join(" "));
        writeln!(svg, r##"<path d="M{start} Q{bend} {end}" fill="none" stroke="#646d7d" stroke-width="1.8"/>"##).ok();
        writeln!(svg, r##"<polygon points="{head}" fill="#646d7d"/>"##).ok();
    }
    for (&Vec2 { x, y }, state) in diagram.states.iter().zip(0..) {
        let (radius, paint) = (diagram.radius, r##"fill="#ebebfb" stroke="#4a48d8" stroke-width="2""##);
        writeln!(svg, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius}" {paint}/>"#).ok();
        let style = format!(r##"text-anchor="middle" font-size="{}" font-weight="600" fill="#4a48d8""##, 0.8 * radius);
        text(svg, vec2(x, y), &format!("{state}"), &style);
    }
    let labels = diagram.edges.iter().filter_map(|edge| edge.label.as_ref()).map(|label| (label, "#1f2633"));
    for (label, colour) in labels.chain(diagram.captions.iter().map(|caption| (caption, "#646d7d"))) {
        let style = format!(r#"text-anchor="middle" fill="{colour}""#);
        label.placed_lines().for_each(|(at, line)| text(svg, at, line, &style));
    }
}

/// A line of `words` whose middle is at the height of `at`.
fn text(svg: &mut String, at: Vec2, words: &str, style: &str) {
    let words = quick_xml::escape::escape(for_xml(words));
    writeln!(svg, r#"<text x="{:.1}" y="{:.1}" dy="0.35em" {style}>{words}</text>"#, at.x, at.y).ok();
}

/// `memory` in the language of Graphviz, which can lay out a memory of any size.
pub fn dot(memory: &Memory) -> String {
    let quoted = |lines: &[String]| {
        let escaped = |line: &String| for_xml(line).replace('\\', r"\\").replace('"', "\\\"").replace('&', "&amp;");
        format!("\"{}\"", Vec::from_iter(lines.iter().map(escaped)).join(r"\n"))
    };
    let mut dot = format!(
        "{DOT_OPENING}\ndigraph memory {{\n    rankdir=LR;\n    labelloc=t;\n    label={};\n    node [shape=circle];\n    \
         start [shape=point];\n    start -> 0;\n",
        quoted(&[memory.summary()])
    );
    let meanings = memory.meanings().unwrap_or_default();
    for state in 0..memory.states as usize {
        let caption = meanings.get(state..=state).map_or_else(String::new, |it| format!(" [xlabel={}]", quoted(it)));
        writeln!(dot, "    {state}{caption};").ok();
    }
    for (from, to) in memory.edges() {
        let mut events = Vec::from_iter(memory.rules_between(from, to).take(LISTED).map(|rule| rule.event()));
        let more = memory.rules_between(from, to).count() - events.len();
        events.extend((more > 0).then(|| format!("or {} more", count(more as u64))));
        writeln!(dot, "    {from} -> {to} [label={}];", quoted(&events)).ok();
    }
    dot + "}\n"
}
