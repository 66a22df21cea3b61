//! The loss of each step as a picture.

const LEFT: f32 = 60.0;
const TOP: f32 = 40.0;
const WIDTH: f32 = 640.0;
const HEIGHT: f32 = 320.0;

pub fn svg(losses: &[f32]) -> String {
    let (steps, highest) = (losses.len(), losses.iter().copied().fold(1.0, f32::max).ceil());
    let x = |step: usize| LEFT + WIDTH * step as f32 / steps.max(1) as f32;
    let y = |loss: f32| TOP + HEIGHT * (1.0 - loss / highest);
    let points = Vec::from_iter((1..).zip(losses).map(|(step, &loss)| format!("{:.1},{:.1}", x(step), y(loss))));
    let tick = |fifths: usize| {
        let (step, loss) = (steps * fifths / 5, highest * fifths as f32 / 5.0);
        let (across, down, left, below) = (x(step), y(loss), LEFT - 8.0, TOP + HEIGHT + 20.0);
        format!(
            r##"<path d="M{LEFT} {down}h{WIDTH}" stroke="#ddd"/><text x="{left}" y="{down}" dy="4" text-anchor="end">{loss:.1}</text>
<text x="{across}" y="{below}" text-anchor="middle">{step}</text>
"##
        )
    };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 740 400" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/><text x="{LEFT}" y="24">The loss in nats for each character, by step</text>
{}<polyline fill="none" stroke="#1f5fbf" points="{}"/></svg>
"##,
        String::from_iter((0..=5).map(tick)),
        points.join(" "),
    )
}
