//! A map of places, coloured by the rain that is most likely there.

use climate::{LatLonBox, Location, Outline, Position};
use maud::{Html, html};

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, Chart, FONT, Heading, block, label, px, text_width, trace};
use super::colour::{GUIDE, INK};
use super::legend::{Key, legend};
use super::plot::Plot;

/// In tenths of a degree. See the README beside it.
const LAND: &str = include_str!("coastline/land.txt");
// ColorBrewer's BrBG, from the lightest.
const WET: [&str; 3] = ["#a8ddd5", "#35978f", "#01524b"];
const DRY: [&str; 3] = ["#e6cb8f", "#bf812d", "#7a4407"];
const NEAR_NORMAL: &str = "#fff7bc";
const NO_SKILL: &str = "#b0b0b0";
const DRY_SEASON: &str = "#fff";
/// The chances from which a colour is darker.
const DARKER_FROM: [f64; 2] = [0.45, 0.6];
/// The frame's width, roughly, and its least and greatest height.
const FRAME: (f64, [f64; 2]) = (425.0, [190.0, 380.0]);
/// In degrees. A closer view would show little but the coastline's coarseness.
const NARROWEST: f64 = 4.0;
/// With more places, names would hide the colours.
const MOST_NAMED: usize = 30;
const NAME_SIZE: f64 = 10.5;

/// The most likely tercile, with its chance, or why there is none.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum RainSignal {
    Wetter(f64),
    Drier(f64),
    NearNormal,
    NoSkill,
    DrySeason,
}

impl RainSignal {
    pub fn colour(self) -> &'static str {
        let shade = |chance: f64| DARKER_FROM.partition_point(|from| *from <= chance);
        match self {
            Self::Wetter(chance) => WET[shade(chance)],
            Self::Drier(chance) => DRY[shade(chance)],
            Self::NearNormal => NEAR_NORMAL,
            Self::NoSkill => NO_SKILL,
            Self::DrySeason => DRY_SEASON,
        }
    }

    pub fn is_forecast(self) -> bool {
        !matches!(self, Self::NoSkill | Self::DrySeason)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Wetter(_) => "Wetter than normal",
            Self::Drier(_) => "Drier than normal",
            Self::NearNormal => "Near normal",
            Self::NoSkill => "No useful skill",
            Self::DrySeason => "Dry season",
        }
    }
}

pub struct MapPlace<'a> {
    pub name: &'a str,
    pub location: &'a Location,
    pub signal: RainSignal,
}

/// The view fits the places, of which there must be some.
pub fn rain_map(heading: &Heading, places: &[MapPlace]) -> Chart {
    let (view, height) = view_of(places);
    let mut canvas = Canvas::new(heading);
    let lons = degrees(view.west, view.east, |lon| Position::new(0.0, lon).lon, ["W", "E"]);
    let lats = degrees(view.south, view.north, |lat| lat, ["S", "N"]);
    let plot = Plot::new(&mut canvas, height, lons, lats, "");
    let map = Map { plot: &plot, view };
    // The small lie on top of the large, and forecasts on top of the grey.
    let mut ordered: Vec<&MapPlace> = places.iter().collect();
    ordered.sort_by_key(|place| {
        (-(bounds(place.location).area() * 1e3) as i64, place.signal.is_forecast())
    });
    let radius = (60.0 / (places.len() as f64).sqrt()).clamp(3.0, 6.5);
    canvas.draw(html! {
        (map.land())
        g stroke=(INK) stroke-width="0.5" fill-rule="evenodd" {
            @for place in ordered { (map.shape(place, radius)) }
        }
        (plot.frame())
        @if places.len() <= MOST_NAMED { (map.names(places, radius)) }
    });
    let [likely, most] = DARKER_FROM.map(|from| format!("{:.0}% or more", 100.0 * from));
    for (colours, words) in [(WET, "Wetter"), (DRY, "Drier")] {
        let least = format!("{words}: under {:.0}%", 100.0 * DARKER_FROM[0]);
        legend(&mut canvas, colours.map(Key::Fill).into_iter().zip([&*least, &likely, &most]));
    }
    let others = [RainSignal::NearNormal, RainSignal::NoSkill, RainSignal::DrySeason];
    legend(&mut canvas, others.map(|signal| (Key::Outlined(signal.colour()), signal.words())));
    canvas.finish()
}

fn bounds(location: &Location) -> LatLonBox {
    match location {
        Location::Station(Position { lat, lon }) => LatLonBox::new(*lat, *lat, *lon, *lon),
        Location::Region(outline) => outline.bounds(),
    }
}

/// A box around the places that begins after the widest gap between them, and the frame's height for it.
fn view_of(places: &[MapPlace]) -> (LatLonBox, f64) {
    let turned = |area: LatLonBox| {
        let west = area.west.rem_euclid(360.0);
        LatLonBox { west, east: west + area.width(), ..area }
    };
    let areas: Vec<LatLonBox> = places.iter().map(|place| turned(bounds(place.location))).collect();
    let width_from = |west: f64| {
        areas
            .iter()
            .map(|area| (area.west - west).rem_euclid(360.0) + area.width())
            .fold(0.0, f64::max)
    };
    let spans = areas.iter().map(|area| (area.west, width_from(area.west)));
    let (west, width) = spans.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0.0, 360.0));
    let south = areas.iter().map(|area| area.south).fold(90.0, f64::min);
    let north = areas.iter().map(|area| area.north).fold(-90.0, f64::max);
    let (lat, lon) = (south.midpoint(north), west + width / 2.0);
    let squeeze = lat.to_radians().cos().max(0.4);
    // One place alone needs its surroundings to be recognised.
    let margin = if places.len() == 1 { 3.0 } else { 1.2 };
    let [across, up] =
        [width * squeeze, north - south].map(|size| (margin * size).max(NARROWEST * margin));
    let (frame_width, [lowest, highest]) = FRAME;
    let height = (frame_width * up / across).clamp(lowest, highest);
    let per_pixel = (across / frame_width).max(up / height);
    let (half_up, half_across) =
        (per_pixel * height / 2.0, per_pixel * frame_width / 2.0 / squeeze);
    (LatLonBox::new(lat - half_up, lat + half_up, lon - half_across, lon + half_across), height)
}

fn degrees(from: f64, to: f64, signed: fn(f64) -> f64, [less, more]: [&str; 2]) -> Axis {
    let step =
        [1, 2, 5, 10, 20, 30, 60].into_iter().find(|step| (to - from) / f64::from(*step) < 7.0);
    let is_tick = |at: &i32| at % step.unwrap_or(90) == 0 && (less == "W" || at.abs() <= 90);
    let tick = |at: i32| {
        let value = signed(at.into());
        let side = if value % 180.0 == 0.0 {
            ""
        } else if value < 0.0 {
            less
        } else {
            more
        };
        (f64::from(at), format!("{}°{side}", value.abs()))
    };
    Axis {
        from,
        to,
        ticks: (from.ceil() as i32..=to.floor() as i32).filter(is_tick).map(tick).collect(),
    }
}

struct Map<'a> {
    plot: &'a Plot,
    view: LatLonBox,
}

impl Map<'_> {
    /// What brings a place's longitudes into the view.
    fn shift(&self, area: &LatLonBox) -> f64 {
        360.0
            * ((self.view.west.midpoint(self.view.east) - area.west.midpoint(area.east)) / 360.0)
                .round()
    }

    fn land(&self) -> Html {
        let ((left, right), (top, bottom), view) =
            (self.plot.across(), self.plot.down(), self.view);
        let in_view = |shift: &f64| shift - 180.0 < view.east && shift + 191.0 > view.west;
        html! {
            (block((left, right), (top, bottom), "#eaf2f8"))
            // An inner picture clips what it holds.
            svg x=(px(left)) y=(px(top)) width=(px(right - left)) height=(px(bottom - top)) preserveAspectRatio="none"
                viewBox=(format!("{:.3} {:.3} {:.3} {:.3}", view.west, -view.north, view.width(), view.north - view.south)) {
                @for shift in [-360.0, 0.0, 360.0, 720.0].into_iter().filter(in_view) {
                    path d=(LAND) transform={ "translate(" (shift) " 0)scale(.1)" } fill="#f7f6f2" fill-rule="evenodd"
                        stroke=(GUIDE) stroke-width=(format!("{:.3}", 5.0 * view.width() / (right - left))) {}
                }
            }
        }
    }

    /// A station is a triangle that points up for more rain and down for less, or else a circle.
    fn shape(&self, place: &MapPlace, radius: f64) -> Html {
        let (area, r) = (bounds(place.location), px(radius));
        let (x, y) = self.plot.at(area.west + self.shift(&area), area.south);
        let triangle = |up: f64| {
            let corners = [(0.0, -1.3), (1.2, 0.8), (-1.2, 0.8)];
            trace(corners.map(|(dx, dy)| Some((x + dx * r, y + dy * r * up)))) + "z"
        };
        let data = match (place.location, place.signal) {
            (Location::Region(outline), _) => self.outline(outline),
            (_, RainSignal::Wetter(_)) => triangle(1.0),
            (_, RainSignal::Drier(_)) => triangle(-1.0),
            _ => format!("M{} {}a{r} {r} 0 1 0 0.1 0z", px(x), px(y - r)),
        };
        // The coast shows through a region.
        let opacity = matches!(place.location, Location::Region(_)).then_some("0.85");
        html! {
            path.place d=(data) fill=(place.signal.colour()) fill-opacity=[opacity] {
                title { (place.name) ": " (place.signal.words()) }
            }
        }
    }

    fn outline(&self, outline: &Outline) -> String {
        let shift = self.shift(&outline.bounds());
        let rings =
            outline.0.iter().flat_map(|polygon| polygon.holes.iter().chain([&polygon.exterior]));
        let path = |ring: &Vec<Position>| {
            let mut corners: Vec<_> =
                ring.iter().map(|at| self.plot.at(at.lon + shift, at.lat)).collect();
            corners.dedup_by(|a, b| (a.0 - b.0).hypot(a.1 - b.1) < 0.7);
            trace(corners.into_iter().map(Some)) + "z"
        };
        rings.map(path).collect()
    }

    /// Each name goes beside its place, if it then covers no other name and no other place.
    fn names(&self, places: &[MapPlace], radius: f64) -> Html {
        // Each box is its middle and half of its size, in pixels.
        let box_of = |place: &MapPlace| {
            let area = bounds(place.location);
            let (left, top) = self.plot.at(area.west + self.shift(&area), area.north);
            let (right, bottom) = self.plot.at(area.east + self.shift(&area), area.south);
            let [wide, high] = [right - left, bottom - top].map(|size| (size / 2.0).max(radius));
            [left.midpoint(right), top.midpoint(bottom), wide, high]
        };
        let (mut taken, mut placed) = (Vec::from_iter(places.iter().map(box_of)), Vec::new());
        let ((left, right), (top, bottom)) = (self.plot.across(), self.plot.down());
        for place in places {
            let (half, [x, y, wide, high]) =
                (text_width(place.name) * NAME_SIZE / FONT / 2.0 + 3.0, box_of(place));
            let (aside, away) = (wide + half + 1.0, high + NAME_SIZE / 2.0 + 1.0);
            let inside = x.max(left + half).min(right - half);
            let is_free = |&(x, y): &(f64, f64)| {
                let is_apart = |other: &[f64; 4]| {
                    (other[0] - x).abs() > other[2] + half
                        || (other[1] - y).abs() > other[3] + NAME_SIZE / 2.0
                };
                x >= left + half
                    && x <= right - half
                    && (top..bottom).contains(&y)
                    && taken.iter().all(is_apart)
            };
            let spots = [(inside, y - away), (inside, y + away), (x + aside, y), (x - aside, y)];
            if let Some((x, y)) = spots.into_iter().find(is_free) {
                taken.push([x, y, half, NAME_SIZE / 2.0]);
                placed.push((x, y, place.name));
            }
        }
        html! {
            g font-size=(NAME_SIZE) stroke="#fff" stroke-width="2" stroke-linejoin="round" paint-order="stroke" {
                @for (x, y, name) in placed { (label(x, y - 1.0, Anchor::Middle, name)) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_on_both_sides_of_the_date_line_share_a_close_view() {
        let locations = [178.0, -172.0].map(|lon| Location::Station(Position::new(-15.0, lon)));
        let places = locations.each_ref().map(|location| MapPlace {
            name: "",
            location,
            signal: RainSignal::NoSkill,
        });
        let (view, _) = view_of(&places);
        assert!(view.west < 178.0 && view.east > 188.0 && view.width() < 20.0, "{view:?}");
    }
}
