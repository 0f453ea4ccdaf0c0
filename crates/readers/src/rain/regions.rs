//! Named regions, from an option's text or from GeoJSON.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use climate::{LatLonBox, Outline, Polygon, Position};
use geojson::{Feature, GeoJson, GeometryValue, PolygonType};
use serde_json::Value;

use super::names::place_name;
use super::overlap;
use crate::error::{defect, refuse};
use crate::{Defect, Error, limits, product, read_text};

/// The properties that name a feature, in any case: the usual ones, then those of geoBoundaries, GADM and
/// OCHA, the smallest division first.
const NAME_PROPERTIES: [&str; 16] = [
    "name",
    "shapename",
    "name_3",
    "name_2",
    "name_1",
    "name_0",
    "adm3_en",
    "adm2_en",
    "adm1_en",
    "adm0_en",
    "admin",
    "county",
    "district",
    "region",
    "zone",
    "country",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Region {
    pub name: String,
    pub outline: Outline,
}

/// `NAME=SOUTH,NORTH,WEST,EAST`.
impl FromStr for Region {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = text.rsplit_once('=').and_then(|(name, edges)| {
            let edges: Option<Vec<f64>> =
                edges.split(',').map(|edge| edge.trim().parse().ok()).collect();
            Some((name, <[f64; 4]>::try_from(edges?).ok()?))
        });
        let (name, [south, north, west, east]) = parsed.ok_or_else(|| {
            format!(
                "\"{text}\" is not NAME=SOUTH,NORTH,WEST,EAST in degrees, such as Kenya=-5,5,34,42"
            )
        })?;
        if !(-90.0 <= south && south < north && north <= 90.0) {
            return Err(format!("in {text}, SOUTH must be less than NORTH, and both within ±90"));
        }
        let area = LatLonBox::new(south, north, west, east);
        let is_longitude = |lon: &f64| (-180.0..=360.0).contains(lon);
        if ![west, east].iter().all(is_longitude) || !(area.width() > 0.0 && area.width() <= 360.0)
        {
            return Err(format!("in {text}, WEST and EAST must differ, and be from -180 to 360"));
        }
        if east < west && area.width() > 180.0 {
            return Err(format!(
                "in {text}, WEST lies east of EAST; the order is SOUTH,NORTH,WEST,EAST"
            ));
        }
        Ok(Self {
            name: place_name(name).map_err(|defect| defect.to_string())?,
            outline: area.into(),
        })
    }
}

/// For East Africa, Indonesia, Australia and South Asia.
pub fn built_in_regions() -> Vec<Region> {
    regions_in(include_str!("../../data/regions.geojson"), "").expect("the bundled file is valid")
}

/// A file's only polygon, if it has no name, takes the file's.
pub fn read_regions(path: &Path) -> Result<Vec<Region>, Error> {
    let regions = read_text(path).and_then(|text| regions_in(&text, &product::named_after(path)));
    regions.map_err(|defect| defect.at(path))
}

fn regions_in(text: &str, unnamed: &str) -> Result<Vec<Region>, Defect> {
    let features = match text.parse::<GeoJson>() {
        Ok(GeoJson::FeatureCollection(collection)) => collection.features,
        Ok(GeoJson::Feature(feature)) => vec![feature],
        Ok(GeoJson::Geometry(geometry)) => vec![geometry.into()],
        Err(error) => refuse!("is not GeoJSON: {error}; convert other formats with ogr2ogr"),
    };
    // Features of one name, such as a country's islands, make one region.
    let mut named = BTreeMap::<String, Vec<&PolygonType>>::new();
    for (feature, number) in features.iter().zip(1..) {
        let name = name_of(feature).or((features.len() == 1).then(|| unnamed.to_owned()));
        let name = name.ok_or_else(|| defect!("its feature {number} has no property \"name\""))?;
        let own = feature.geometry.iter().flat_map(|geometry| polygons_of(&geometry.value));
        let own: Vec<_> = own.filter(|rings| !rings.is_empty()).collect();
        if own.is_empty() {
            refuse!("its feature {name} has no polygon");
        }
        named.entry(place_name(&name)?).or_default().extend(own);
    }
    let corners: usize = named.values().flatten().copied().flatten().map(Vec::len).sum();
    match named.len() {
        0 => refuse!("has no regions"),
        count if count > limits::PLACES => {
            refuse!("has {count} regions; the limit is {}", limits::PLACES)
        }
        _ if corners > limits::CORNERS => refuse!(
            "its polygons have {corners} corners; the limit is {}, so simplify them",
            limits::CORNERS
        ),
        _ => {}
    }
    let region = |(name, polygons): (String, Vec<&PolygonType>)| {
        let outline =
            outline_of(&polygons).map_err(|cause| defect!("its region {name} {cause}"))?;
        Ok(Region { name, outline })
    };
    named.into_iter().map(region).collect()
}

fn name_of(feature: &Feature) -> Option<String> {
    let text = |value: &Value| match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let property = |wanted: &str| {
        text(feature.properties_iter().find(|(key, _)| key.eq_ignore_ascii_case(wanted))?.1)
    };
    let id = || text(&serde_json::to_value(feature.id.as_ref()?).ok()?);
    NAME_PROPERTIES.into_iter().find_map(property).or_else(|| property("id")).or_else(id)
}

fn polygons_of(geometry: &GeometryValue) -> Vec<&PolygonType> {
    match geometry {
        GeometryValue::Polygon { coordinates } => vec![coordinates],
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().collect(),
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().flat_map(|part| polygons_of(&part.value)).collect()
        }
        _ => Vec::new(),
    }
}

/// Every ring is brought next to the first, so that a region that the date line cuts is in one piece.
fn outline_of(polygons: &[&PolygonType]) -> Result<Outline, Defect> {
    let mut anchor = None;
    let mut polygon = |rings: &&PolygonType| {
        let rings = rings.iter().map(|corners| ring_of(corners, &mut anchor));
        let mut holes = rings.collect::<Result<Vec<_>, _>>()?;
        Ok(Polygon { exterior: holes.remove(0), holes })
    };
    let outline = Outline(polygons.iter().map(&mut polygon).collect::<Result<_, Defect>>()?);
    if overlap::area(&outline) <= 0.0 {
        refuse!("has no area");
    }
    Ok(outline)
}

fn ring_of(
    corners: &[geojson::Position],
    anchor: &mut Option<f64>,
) -> Result<Vec<Position>, Defect> {
    let mut ring: Vec<Position> = Vec::with_capacity(corners.len());
    let near = |lon: f64, other: f64| lon - 360.0 * ((lon - other) / 360.0).round();
    for corner in corners {
        let (lon, lat) = match *corner.as_slice() {
            [lon, lat, ..] if lon.abs() <= 360.0 && lat.abs() <= 90.0 => (lon, lat),
            ref other => refuse!(
                "has the corner {other:?}, which is not a longitude and a latitude in degrees; save it in WGS 84"
            ),
        };
        // An edge takes the shorter way, unless it goes all round, as a band's does.
        let last = ring
            .last()
            .map(|last| last.lon)
            .filter(|last| (lon - last).abs() != 360.0 || !is_band(corners));
        ring.push(Position { lat, lon: last.map_or(lon, |last| near(lon, last)) });
    }
    let (Some(first), Some(last)) = (ring.first(), ring.last()) else {
        refuse!("has an empty ring")
    };
    if (first.lon - last.lon).abs() > 180.0 && !is_band(corners) {
        refuse!("goes round a pole, or has an edge of more than 180°");
    }
    let middle = ring.iter().map(|corner| corner.lon).sum::<f64>() / ring.len() as f64;
    let shift = near(middle, *anchor.get_or_insert(middle)) - middle;
    ring.iter_mut().for_each(|corner| corner.lon += 360.0 * (shift / 360.0).round());
    Ok(ring)
}

fn is_band(corners: &[geojson::Position]) -> bool {
    corners.len() <= 5
        && corners
            .iter()
            .all(|corner| corner.as_slice().first().is_some_and(|lon| lon.abs() == 180.0))
}
