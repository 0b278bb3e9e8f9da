//! Cuts the window's fonts down to the scripts and symbols it uses, which halves what they add to the web download.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(any(feature = "gui", feature = "web"))]
    fonts::write(std::env::var("OUT_DIR")?.as_ref())?;
    Ok(())
}

#[cfg(any(feature = "gui", feature = "web"))]
mod fonts {
    use std::{error::Error, fs, path::Path};

    use skera::{DEFAULT_DROP_TABLES, Plan, SubsetFlags, subset_font};
    use write_fonts::read::{FontRef, collections::IntSet, types::Tag};

    const SYMBOLS: &str = "–—‘’“”„•…′″€−≤≥≈≠∞∑√←↑→↓↖↗↘↙↔↺↻▲▼◀▶●○■□★☆✓✗⌘⌫⇧₀₁₂₃₄₅₆₇₈₉₊₋ₐₜᵗ⁰⁴⁵⁶⁷⁸⁹⁻ⁿ";

    pub fn write(out: &Path) -> Result<(), Box<dyn Error>> {
        let (ascii, latin, greek, cyrillic) = (' '..='~', '\u{a0}'..='ž', 'Α'..='ω', 'Ѐ'..='џ');
        let text = ascii.clone().chain(latin).chain(greek).chain(cyrillic).chain(SYMBOLS.chars());
        fs::write(out.join("text.ttf"), subset(damascene_fonts_inter::INTER_VARIABLE, text)?)?;
        fs::write(out.join("code.ttf"), subset(epaint_default_fonts::HACK_REGULAR, ascii)?)?;
        Ok(())
    }

    fn subset(font: &[u8], characters: impl Iterator<Item = char>) -> Result<Vec<u8>, Box<dyn Error>> {
        let font = FontRef::new(font)?;
        let plan = Plan::new(
            &IntSet::empty(),
            &characters.map(u32::from).collect(),
            &font,
            SubsetFlags::SUBSET_FLAGS_NO_HINTING | SubsetFlags::SUBSET_FLAGS_NOTDEF_OUTLINE,
            &DEFAULT_DROP_TABLES.iter().copied().collect(),
            &IntSet::all(),
            &[Tag::new(b"kern")].into_iter().collect(),
            // Every name stays, the copyright and licence among them.
            &IntSet::all(),
            &IntSet::all(),
        );
        Ok(subset_font(&font, &plan)?)
    }
}
