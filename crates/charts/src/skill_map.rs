use climate::{CalendarMonth, LEADS};
use maud::html;
use verify::Estimate;

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Chart, Heading, block, label};
use super::colour::{ColourScale, SHADE, legible_on};
use super::legend::colour_bar;
use super::plot::Plot;
use super::text::number;

/// A score whose zero means no skill, for one init month and lead.
#[derive(Clone, Copy)]
pub struct SkillCell {
    pub init: CalendarMonth,
    pub lead: i32,
    pub score: Estimate,
}

/// A table of scores by init month and lead, coloured by value.
pub fn skill_map(heading: &Heading, cells: &[SkillCell], scale: &ColourScale) -> Chart {
    let mut canvas = Canvas::new(heading);
    let leads: Vec<String> = (1..=LEADS).map(|lead| lead.to_string()).collect();
    let row = |init: CalendarMonth| f64::from(init.number());
    let inits = CalendarMonth::all().map(|init| (row(init), init.abbreviation().to_owned()));
    let inits = Axis { from: 12.5, to: 0.5, ticks: inits.collect() };
    let plot = Plot::new(&mut canvas, 276.0, Axis::slots(&leads), inits, "Last observed month");
    plot.x_title(&mut canvas, "Lead (months)");
    canvas.draw(block(plot.across(), plot.down(), SHADE));
    for cell in cells {
        let Some(value) = cell.score.value else { continue };
        let (x, y, colour) = (f64::from(cell.lead) - 1.0, row(cell.init), scale.colour(value));
        let weight = cell.score.low.is_some_and(|low| low > 0.0).then_some("bold");
        canvas.draw(html! {
            (block((plot.x(x - 0.5), plot.x(x + 0.5)), (plot.y(y - 0.5), plot.y(y + 0.5)), colour))
            g fill=(legible_on(colour)) font-weight=[weight] {
                (label(plot.x(x), plot.y(y), Anchor::Middle, &number(value, 2)))
            }
        });
    }
    canvas.draw(plot.frame());
    colour_bar(&mut canvas, scale);
    canvas.note("Bold: the 90% interval lies above zero. Grey: no score.");
    canvas.finish()
}
