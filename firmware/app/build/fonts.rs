//! Renders DejaVu Sans at the four sizes that the screens use.

use ab_glyph::{Font, FontRef, PxScale, ScaleFont, point};

use crate::shapes;

/// The characters after printable ASCII are these and the arrows.
const EXTRAS: &str = "×";
/// Drawn here, because the font's are too large for a button's label and sit too low.
const ARROWS: [(char, (f32, f32)); 4] =
    [('◀', (-1.0, 0.0)), ('▶', (1.0, 0.0)), ('▲', (0.0, -1.0)), ('▼', (0.0, 1.0))];

pub fn source() -> String {
    let (narrow, wide) = (dejavu::sans_condensed::bold(), dejavu::sans::bold());
    let sizes =
        [("SMALL", narrow, 8), ("BODY", narrow, 11), ("LARGE", wide, 14), ("TITLE", wide, 21)];
    let fonts = sizes.map(|(name, file, capital)| font(name, file, capital));
    let extras: String = EXTRAS.chars().chain(ARROWS.map(|(letter, _)| letter)).collect();
    format!("const EXTRAS: &str = {extras:?};\n{}", fonts.concat())
}

/// Capitals are a whole number of pixels high, which keeps their bars sharp.
fn font(name: &str, file: &[u8], capital: u8) -> String {
    let font = FontRef::try_from_slice(file).expect("DejaVu is a valid font");
    let units = font.outline(font.glyph_id('H')).expect("it has an H").bounds.height().abs();
    let scale = PxScale::from(f32::from(capital) * font.height_unscaled() / units);
    let glyphs: String = (' '..='~')
        .chain(EXTRAS.chars())
        .map(|letter| {
            let advance = font.as_scaled(scale).h_advance(font.glyph_id(letter)).round();
            let Rendering { left, top, width, coverage } =
                [-0.375, -0.25, -0.125, 0.0, 0.125, 0.25]
                    .map(|shift| render(&font, letter, scale, shift))
                    .into_iter()
                    .max_by(|a, b| a.sharpness().total_cmp(&b.sharpness()))
                    .expect("there are shifts");
            let (top, mask) = (top + i32::from(capital), mask(width, &coverage));
            format!("Glyph {{ left: {left}, top: {top}, advance: {advance}, mask: {mask} }},\n")
        })
        .chain(ARROWS.map(|(_, direction)| {
            let mask = shapes::arrow(capital.into(), direction);
            format!("Glyph {{ left: 0, top: 0, advance: {capital}, mask: {mask} }},\n")
        }))
        .collect();
    format!("static {name}: Face = Face {{ capital: {capital}, glyphs: &[{glyphs}] }};\n")
}

pub fn mask(width: usize, coverage: &[f32]) -> String {
    let (height, coverage) = (coverage.len() / width.max(1), crate::literal(coverage));
    format!("Mask {{ width: {width}, height: {height}, coverage: {coverage} }}")
}

#[derive(Default)]
struct Rendering {
    left: i32,
    top: i32,
    width: usize,
    coverage: Vec<f32>,
}

impl Rendering {
    /// Greatest when stems fall on whole pixels.
    fn sharpness(&self) -> f32 {
        self.coverage.iter().map(|part| part * part).sum()
    }
}

fn render(font: &FontRef<'_>, letter: char, scale: PxScale, shift: f32) -> Rendering {
    let glyph = font.glyph_id(letter).with_scale_and_position(scale, point(shift, 0.0));
    let Some(outline) = font.outline_glyph(glyph) else { return Rendering::default() };
    let bounds = outline.px_bounds();
    let width = bounds.width() as usize;
    let mut coverage = vec![0.0; width * bounds.height() as usize];
    outline.draw(|x, y, part| coverage[y as usize * width + x as usize] = part.min(1.0));
    Rendering { left: bounds.min.x as i32, top: bounds.min.y as i32, width, coverage }
}
