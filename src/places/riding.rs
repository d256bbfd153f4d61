//! Which of several places with one name a rider means: the one nearest their riding.

use super::boundaries::{Area, areas_resembling};
use super::gazetteer::{Town, towns_resembling};
use crate::geo::{Bounds, LatLon, MEAN_DEGREE_M};
use std::cmp::Reverse;

/// Closer than this to a ride, one place is as near as another, and the more ridden wins.
const NEARBY_KM: u32 = 10;
const FAR_KM: u32 = 100;
const REMOTE_KM: u32 = 500;

/// The bounds of each of a rider's rides.
#[derive(Default)]
pub struct Riding(pub Vec<Bounds>);

impl Riding {
    /// Sorts the nearest first. With no riding, the order stays as it is.
    pub fn sort_towns(&self, towns: &mut [Town]) {
        towns.sort_by_cached_key(|town| self.remoteness(&[Bounds::at(town.position)]));
    }

    pub fn sort_areas(&self, areas: &mut [Area]) {
        areas.sort_by_cached_key(|area| self.remoteness(&area.extents()));
    }

    /// Towns whose names are like `text`, the likeliest first. This reads the whole gazetteer.
    pub fn suggest_towns(&self, text: &str) -> Vec<Town> {
        let mut towns = towns_resembling(text);
        // A large town is asked for from further away than a village is.
        let everywhere = self.0.iter().copied().reduce(Bounds::union);
        // Measuring to every ride is too slow for a name that thousands resemble.
        let few = towns.len() < 2000;
        towns.sort_by_cached_key(|(slips, town)| {
            let place = Bounds::at(town.position);
            let km = match everywhere {
                Some(_) if few => f64::from(self.remoteness(&[place]).0),
                Some(riding) => gap_km(&riding, &place).max(f64::from(NEARBY_KM)),
                None => 1.0,
            };
            (*slips, (km * 1e8 / f64::from(town.population.max(500))) as u64)
        });
        towns.into_iter().map(|(_, town)| town).collect()
    }

    /// Areas whose names are like `text`, the likeliest first.
    pub fn suggest_areas(&self, text: &str) -> Vec<Area> {
        let mut areas = areas_resembling(text);
        areas.sort_by_cached_key(|(slips, area)| (*slips, self.remoteness(&area.extents())));
        areas.into_iter().map(|(_, area)| area).collect()
    }

    pub fn is_far_from(&self, extents: &[Bounds]) -> bool {
        !self.0.is_empty() && self.remoteness(extents).0 > FAR_KM
    }

    pub fn is_remote_from(&self, position: LatLon) -> bool {
        !self.0.is_empty() && self.remoteness(&[Bounds::at(position)]).0 > REMOTE_KM
    }

    /// Kilometres to the nearest ride, then how many rides are nearby.
    fn remoteness(&self, extents: &[Bounds]) -> (u32, Reverse<usize>) {
        let (mut nearest, mut nearby) = (u32::MAX, 0);
        for ride in &self.0 {
            let gaps = extents.iter().map(|extent| gap_km(ride, extent) as u32);
            let km = gaps.min().unwrap_or(u32::MAX);
            nearest = nearest.min(km);
            nearby += usize::from(km <= NEARBY_KM);
        }
        (nearest.max(NEARBY_KM), Reverse(nearby))
    }
}

/// Roughly how far apart two boxes are.
fn gap_km(ride: &Bounds, place: &Bounds) -> f64 {
    let lat = place.south.clamp(ride.south, ride.north);
    let north = (ride.south - place.north).max(place.south - ride.north).max(0.0);
    let direct = (ride.west - place.east).max(place.west - ride.east).max(0.0);
    let round_the_back = 360.0 - (ride.east.max(place.east) - ride.west.min(place.west));
    let east = direct.min(round_the_back) * lat.midpoint(place.south).to_radians().cos();
    (north * north + east * east).sqrt() * MEAN_DEGREE_M / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::places::towns_named;

    fn riding(places: &[(f64, f64)]) -> Riding {
        Riding(places.iter().map(|&(lat, lon)| Bounds::at(LatLon { lat, lon })).collect())
    }

    #[test]
    fn a_shared_name_means_the_nearest_then_the_most_ridden_then_the_largest() {
        let (lincolnshire, massachusetts) = ((52.97, -0.02), (42.36, -71.06));
        for (rides, country) in [
            (vec![(52.6, -1.4)], "GB"),
            (vec![massachusetts, lincolnshire, lincolnshire], "GB"),
            (vec![massachusetts, massachusetts, lincolnshire], "US"),
            (vec![], "US"),
        ] {
            let mut towns = towns_named("Boston");
            riding(&rides).sort_towns(&mut towns);
            assert_eq!(towns[0].country_code(), country, "{rides:?}");
        }
    }
}
